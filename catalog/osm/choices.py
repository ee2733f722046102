"""What can be fetched, as values of OpenStreetMap's keys, and from where."""

PLACE_KINDS: dict[str, dict[str, str]] = {
    "restaurants": {"amenity": "restaurant|fast_food|food_court"},
    "cafes": {"amenity": "cafe|ice_cream"},
    "bars": {"amenity": "bar|pub|biergarten|nightclub"},
    "sights": {
        "tourism": "attraction|museum|gallery|viewpoint|zoo|aquarium|theme_park",
        "historic": "castle|monument|ruins|archaeological_site|monastery",
    },
    "museums": {"tourism": "museum|gallery"},
    "parks": {"leisure": "park|garden|nature_reserve"},
    "hotels": {"tourism": "hotel|guest_house|hostel|motel|chalet|alpine_hut|camp_site"},
    "shops": {"shop": ".+"},
}
USUAL_KINDS = ("restaurants", "cafes", "bars", "sights")
OVERPASS = "https://overpass-api.de/api/interpreter"
