import io

import pytest

from catalog.export import export_catalog
from catalog.importing import import_file

WISHART = "Body Sweetness Smoky Medicinal Tobacco Honey Spicy Winey Nutty Malty Fruity Floral"
FILES = {  # items, the first name, and the features that drive similarity
    "catalogs/chicago-restaurants.csv": (676, "Moti Mahal", "food service decor price features"),
    "catalogs/travel.csv": (
        1470,
        "Hotel White House, Egypt",
        "HolidayType Price NumberOfPersons Region Transportation Duration Season Accommodation",
    ),
    "mexico-restaurants/geoplaces2.csv": (
        130,
        "Kiku Cuernavaca",
        "position city state alcohol smoking_area dress_code accessibility price Rambience "
        "franchise area other_services",
    ),
    "whisky-reference/wishart-flavours.csv": (86, "Aberfeldy", WISHART),
    "whisky-reference/vinmonopolet-whisky.csv": (
        1135,
        "Bell's Original",
        "Volum Pris Farge Land Distrikt Alkohol Produsent",
    ),
    "whisky-reference/bc-liquor-whisky.csv": (
        912,
        "CROWN ROYAL",
        "ITEM_CLASS_NAME PRODUCT_COUNTRY_ORIGIN_NAME PRODUCT_LITRES_PER_CONTAINER "
        "PRD_CONTAINER_PER_SELL_UNIT PRODUCT_ALCOHOL_PERCENT PRODUCT_PRICE",
    ),
    "south-tyrol-reference/osm-eateries.csv": (105, "Fernerhaus", "town cuisine position"),
    "osm/overpass-reply.json": (
        664,
        "Raskolnikoff",
        "kind cuisine diets terrace access services smoking town position",
    ),
    "osm/piemonte-restaurants.geojson": (
        1286,
        "Pizzeria Amadeus",
        "kind cuisine diets access services smoking stars town position",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_real_file_needs_no_flags_and_survives_export(name, shared_data, imported, contents):
    catalog = import_file(shared_data(name)).catalog
    compared = " ".join(column.name for column in catalog.compared)
    assert (len(catalog), catalog.names[0], compared) == FILES[name]
    export_catalog(catalog, exported := io.StringIO(newline=""))
    assert contents(imported(exported.getvalue())) == contents(catalog)
