import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import unquote_plus

import pytest

from catalog.osm import client
from catalog.osm.choices import OVERPASS

CITY = {"display_name": "Bolzano, Italy", "lat": "46.5", "lon": "11.35", "category": "boundary"}
TOWNS = [
    CITY | {"osm_type": "relation", "osm_id": 47207},
    CITY | {"display_name": "Bolzano Novarese", "osm_type": "node", "osm_id": 9},
]
PIZZERIA = CITY | {"display_name": "Pizzeria Bolzano", "category": "amenity", "osm_type": "node"}
TAGS = {"name": "Inn", "amenity": "cafe", "cuisine": "ice_cream;Pizza", "diet:vegan": "only"}
PLACES = {"elements": [{"type": "way", "id": 1, "center": {"lat": 46, "lon": 11}, "tags": TAGS}]}


def reply(body, status=200, **headers):
    return status, body if isinstance(body, bytes) else json.dumps(body).encode(), headers


@pytest.fixture
def service(pickwise, monkeypatch, tmp_path):
    """A local server that gives `replies` in turn, and the command pointed at it."""
    state = SimpleNamespace(replies=[], asked=[], pauses=[])

    class Replay(BaseHTTPRequestHandler):
        def do_GET(self):
            form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            state.asked.append((self.path, unquote_plus(form), self.headers["User-Agent"]))
            status, body, headers = state.replies.pop(0)
            self.send_response_only(status)
            for name, value in ({"Content_Length": len(body)} | headers).items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

    server = HTTPServer(("127.0.0.1", 0), Replay)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PICKWISE_OVERPASS_URL", url + "/api")
    monkeypatch.delenv("PICKWISE_NOMINATIM_URL", raising=False)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=state.pauses.append))

    def fetch(*replies, town="Bolzano", flags=(), geocoder=url):
        state.replies += replies
        named = ("--nominatim-url", geocoder) if geocoder else ()
        return pickwise("catalog", "osm", town, "--name", "town", *named, *flags)

    state.fetch, state.url = fetch, url
    yield state
    server.shutdown()
    server.server_close()


def test_the_real_reply_becomes_a_credited_catalog(service, shared_data, workspace):
    out = service.fetch(
        reply(TOWNS), reply(shared_data("osm/overpass-reply.json").read_bytes())
    ).out
    assert "Matched Bolzano, Italy" in out and "--match 2 would be Bolzano Novarese" in out
    assert "© OpenStreetMap contributors, ODbL" in out
    assert len(workspace.catalogs.open("town")) == 664
    assert all(agent.startswith("Pickwise/") for *_, agent in service.asked)


def test_tags_become_readable(service, workspace):
    service.fetch(reply(TOWNS), reply(PLACES))
    cells = {
        key: column.cells[0] for key, column in workspace.catalogs.open("town").columns.items()
    }
    assert cells == {
        "kind": "cafe",
        "cuisine": ["ice cream", "pizza"],
        "diets": ["vegan"],
        "position": [46, 11],
    }


def test_a_hotel_with_a_restaurant_is_a_hotel(service, workspace):
    tags = {"name": "Post", "tourism": "hotel", "amenity": "restaurant"}
    service.fetch(reply(TOWNS), reply({"elements": [PLACES["elements"][0] | {"tags": tags}]}))
    columns = workspace.catalogs.open("town").columns
    assert (columns["kind"].cells[0], columns["services"].cells[0]) == ("hotel", ["restaurant"])


def test_no_name_reaches_the_query(service):
    name = 'x"];node(1);out;//'
    service.fetch(
        reply([TOWNS[0] | {"display_name": name}]),
        reply(PLACES),
        town=name,
        flags=["--kind", "cafes"],
    )
    assert service.asked[1][1] == (
        "data=[out:json][timeout:120];relation(47207);map_to_area->.town;"
        '(nwr["amenity"~"^(cafe|ice_cream)$"]["name"](area.town););out center;'
    )


def test_the_town_is_looked_up_once_and_a_point_gets_a_radius(service):
    service.fetch(reply(TOWNS), reply(PLACES))
    assert service.fetch(reply(PLACES), flags=["--match", "2"]).status == 0
    assert "(around:5000,46.5000000,11.3500000)" in service.asked[2][1]


def test_there_is_no_default_geocoder(service):
    status, _, error = service.fetch(geocoder=None)
    assert status and not service.asked and error.count("\n") == 1
    assert "https://operations.osmfoundation.org/policies/nominatim/" in error
    assert "1 request a second" in error and "--at LAT,LON" in error


@pytest.mark.parametrize("typed", ["-33.92,18.42", "-33.92, 18.42"])
def test_coordinates_need_no_geocoder(service, typed):
    assert service.fetch(reply(PLACES), flags=["--at", typed], geocoder=None).status == 0
    [(path, form, _)] = service.asked
    assert path == "/api" and "(around:5000,-33.9200000,18.4200000)" in form


@pytest.mark.parametrize("typed", ["", "Bolzano", "46.5", "95,11", "nan,11", "46,5,11,3"])
def test_coordinates_that_are_none_ask_nobody(service, typed):
    assert "latitude and longitude" in service.fetch(flags=["--at", typed]).err
    assert not service.asked


def test_a_pizzeria_is_not_the_town(service):
    out = service.fetch(reply([PIZZERIA, *TOWNS]), reply(PLACES)).out
    assert "featureType=settlement" in service.asked[0][0]
    assert "Matched Bolzano, Italy" in out and "Pizzeria" not in out


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_keeps_the_query(service, status):
    moved = reply(b"", status, Location="/moved")
    assert service.fetch(reply(TOWNS), moved, reply(PLACES)).status == 0
    _, first, second = service.asked
    assert second == ("/moved", *first[1:]) and "out center" in second[1]


@pytest.mark.parametrize(
    ("status", "page", "reason"),
    [
        (400, b"<p>ODbL.</p><p><b>Error</b>: line 1: &quot;nwr&quot;</p>", 'Error : line 1: "nwr"'),
        (403, b"<head><title>x</title></head><h1>Access\n\x1b[31mblocked</h1>", "Access blocked"),
        (406, b"Set a better agent", "Not Acceptable: Set a better agent"),
    ],
)
def test_a_refusal_gives_the_servers_reason_and_is_not_retried(service, status, page, reason):
    error = service.fetch(reply(TOWNS), reply(page, status)).err
    assert reason in error and "again" not in error and len(service.asked) == 2


def test_any_contact_can_be_sent(service):
    flags = ["--contact", "žofia@例え.example"]
    assert service.fetch(reply(TOWNS), reply(PLACES), flags=flags).status == 0
    assert "žofia@例え.example" in unquote_plus(service.asked[0][2])


def test_the_systems_proxy_is_used(service, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", service.url)
    assert service.fetch(reply(TOWNS), reply(PLACES)).status == 0
    assert service.asked[1][0] == service.url + "/api"  # only a proxy is given the whole address


def test_it_backs_off(service):
    busy = reply(b"", 429, Retry_After="7"), reply(b"", 504, Retry_After="soon")
    assert service.fetch(reply(TOWNS), *busy, reply(PLACES)).status == 0
    assert service.pauses == [7, 2]
    assert client.least_pause(OVERPASS) == 30


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ([reply([])], "no town called"),
        ([reply([PIZZERIA])], "no town called"),
        ([reply(b"", 302, Location="/again")] * 6, "too many redirects"),
        ([reply(b"", 403)], "Nominatim refused"),
        ([reply([TOWNS[0] | {"osm_id": "1);out;"}])], "not a list of places"),
        ([reply(TOWNS), *[reply(b"", 504)] * 3], "busy (504)"),
        ([reply(TOWNS), reply(b"", 429, Retry_After="3600")], "in 3600 s"),
        ([reply(TOWNS), reply(PLACES | {"remark": "runtime error: timed out"})], "incomplete"),
        ([reply(TOWNS), reply(PLACES, Content_Length=9999)], "cut short"),
        ([reply(TOWNS), reply(b"<html>Error</html>")], "not JSON"),
        ([reply(TOWNS), reply({"elements": []})], "no named places"),
    ],
)
def test_a_failure_saves_nothing(replies, message, service, workspace):
    status, _, error = service.fetch(*replies)
    assert status and message in error and error.count("\n") == 1
    assert all(listing.bundled for listing in workspace.catalogs.listings())


def test_a_server_that_is_down_is_named(service):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # held, but not listening
        error = service.fetch(geocoder=f"http://127.0.0.1:{silent.getsockname()[1]}").err
    assert "Can't reach Nominatim" in error and "refused" in error
