"""What the daemon leaves until after its first sign of health."""


def test_no_router_is_imported_until_a_request_needs_one(shell):
    shell.environment["PYTHONVERBOSE"] = "1"
    daemon = shell.start()
    assert "import 'orrin.surfaces.web.backend'" in daemon.screen()
    routers = ("import 'orrin.surfaces.web.routes'", "import 'orrin.surfaces.web.operations'")
    assert not any(router in daemon.screen() for router in routers)
    assert daemon.get("notices") == []
    assert all(router in daemon.screen() for router in routers)
