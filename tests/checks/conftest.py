import pytest

from support.service import Service


@pytest.fixture
def serve():
    services = []

    def start(**options):
        services.append(Service(**options))
        return services[-1]

    yield start
    for each in services:
        each.stop()


@pytest.fixture
def service(serve):
    return serve()
