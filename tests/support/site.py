import itertools

ROUTES = ("/", "/products/7", "/cart", "/checkout")
REFUSED = (
    "[error] 7#7: *5 connect() failed (111: Connection refused) while connecting to upstream, "
    'client: 127.0.0.1, request: "GET / HTTP/1.1", upstream: "http://127.0.0.1:8000/"'
)


class Site:
    """A web server's logs, written as time passes."""

    def __init__(self, world, name=""):
        self.world, self.name = world, name
        self.access = world.notes / f"{name}-access.log".lstrip("-")
        self.errors = world.notes / f"{name}-error.log".lstrip("-")
        self._routes = itertools.cycle(ROUTES)
        for log in (self.access, self.errors):
            log.touch()
        world.agent.settle()

    def request(self, route, status=200, seconds=0.02):
        time = f"{self.world.clock.now():%d/%b/%Y:%H:%M:%S %z}"
        line = f'10.0.0.9 - - [{time}] "GET {route} HTTP/1.1" {status} 512 "-" "curl" {seconds:.3f}'
        with self.access.open("a") as file:
            file.write(f"{line}\n")

    def serve(self, seconds, answer=lambda route: (200,), step=10, requests=8):
        for _ in range(seconds // step):
            for route in itertools.islice(self._routes, requests):
                self.request(route, *answer(route))
            self.world.run(seconds=step)

    def outage(self, seconds, **pace):
        def refuse(route):
            self.world.append(REFUSED, to=self.errors)
            return (502,)

        self.serve(seconds, refuse, **pace)
