"""Two services side by side, one of which its owner does not care about."""

import pytest

from support.site import Site


@pytest.fixture
def sites(world):
    sites = Site(world, "shop"), Site(world, "staging")
    serve(sites, 120)
    return sites


def serve(sites, seconds, **failing):
    """`failing` gives, by a site's name, the status of each route that fails."""
    for _ in range(seconds // 10):
        for site in sites:
            for route in ("/", "/items", "/cart", "/checkout") * 2:
                site.request(route, failing.get(site.name, lambda _: None)(route) or 200)
        sites[0].world.run(seconds=10)


def only(route):
    return {route: 500}.get


def down(route):
    return 502


def fail(sites, **failing):
    """The notices that a failure brings, its recovery aside."""
    world = sites[0].world
    before = len(world.told())
    serve(sites, 60, **failing)
    notices = world.agent.notices()[before:]
    serve(sites, 120)
    world.run(hours=1)
    serve(sites, 30)
    return notices


def staging_logs(world, line):
    before = len(world.told())
    world.logs(line, to=world.notes / "staging-app.log")
    world.run(seconds=25)
    return world.agent.notices()[before:]


def dismiss(sites, *failures):
    for failure in failures:
        sites[0].world.agent.rate(fail(sites, staging=failure)[-1].id, useful=False)


def test_two_failures_rated_not_useful_mute_their_service_and_no_other(world, sites):
    dismiss(sites, only("/cart"), down)
    assert fail(sites, staging=only("/checkout")) == []
    assert staging_logs(world, "ERROR mail queue is stuck") == []
    assert "you rated" in world.agent.why(world.agent.notices(held=True)[-1].decision).reason
    assert staging_logs(world, "FATAL ledger is corrupt")
    assert fail(sites, shop=only("/checkout"))


def test_no_ratings_of_single_routes_mute_an_outage(sites):
    dismiss(sites, only("/cart"), only("/items"))
    dismiss(sites, only("/checkout"))
    assert fail(sites, staging=only("/")) == []
    assert fail(sites, staging=down)


def test_a_service_with_anything_useful_is_not_muted_as_a_whole(world, sites):
    (notice,) = staging_logs(world, "ERROR mail queue is stuck")
    world.agent.rate(notice.id, useful=True)
    dismiss(sites, only("/cart"), down)
    assert fail(sites, staging=only("/checkout"))


def test_a_muted_failure_that_spreads_at_once_is_told(world, sites):
    dismiss(sites, only("/cart"))
    before = len(world.told())
    serve(sites, 40, staging=only("/cart"))
    assert world.told()[before:] == []
    serve(sites, 20, staging=down)
    assert len(world.told()[before:]) == 1


def test_overlapping_failures_of_two_services_are_two_incidents(world, sites):
    serve(sites, 30, staging=only("/cart"))
    serve(sites, 60, staging=only("/cart"), shop=down)
    titles = [each.title.split(" in ")[-1] for each in world.agent.incidents.all()]
    assert sorted(titles) == ["shop-access.log", "staging-access.log"]


def test_another_programs_error_is_not_lost_in_a_services_outage(world, sites):
    serve(sites, 20, shop=down)
    world.logs("ERROR price feed lost its lock", to=world.notes / "jobs.log")
    serve(sites, 40, shop=down)
    assert any("price feed" in text for text in world.told())


def test_sites_that_go_down_together_are_one_notice_unless_one_is_muted(world, sites):
    (notice,) = fail(sites, shop=down, staging=down)
    assert "shop-access.log and staging-access.log" in notice.text
    dismiss(sites, down)
    (notice,) = fail(sites, shop=down, staging=down)
    assert "502 in shop-access.log\n" in notice.text


@pytest.mark.parametrize("failure", ["lost its lock", "dropped a letter"])
def test_a_muted_error_does_not_hide_the_like_in_another_log(world, failure):
    staging, shop = world.notes / "staging.log", world.notes / "shop.log"
    (notice,) = world.logs("ERROR mail queue is stuck", to=staging)
    world.agent.rate(notice.id, useful=False)
    world.run(minutes=5)
    assert world.logs("ERROR mail queue lost its lock", to=staging) == []
    world.run(seconds=5)
    assert world.logs(f"ERROR mail queue {failure}", to=shop)
