"""A route for each operation that a feature declares."""

from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, Any

from fastapi import APIRouter, Body, Path, Query

from orrin.agent import Orrin
from orrin.core.operations import Operation, Operations, operations_of
from orrin.runtime.features import subclasses_in


def operation_routes(agent: Orrin) -> APIRouter:
    router = APIRouter()
    for _, kind in subclasses_in("operations", Operations):
        for name, operation in operations_of(kind).items():
            router.add_api_route(
                f"/{operation.path}",
                _endpoint(operation, getattr(agent.use(kind), name)),
                methods=[operation.method],
                name=f"{kind.__name__.removesuffix('Operations').lower()}_{name}",
                description=operation.function.__doc__,
            )
    return router


def _endpoint(operation: Operation, call: Callable[..., Any]) -> Callable[..., Any]:
    """FastAPI reads from its signature where each parameter is in a request."""

    def endpoint(**arguments: Any) -> Any:
        return call(**arguments)

    def placed(parameter: Parameter) -> Parameter:
        place: Any = Body(embed=not operation.is_one_object) if operation.has_body else Query()
        if name := operation.placeholders.get(parameter.name):
            place = Path(alias=name)
        return parameter.replace(annotation=Annotated[parameter.annotation, place])

    parameters = list(map(placed, operation.signature.parameters.values()))
    endpoint.__dict__["__signature__"] = operation.signature.replace(parameters=parameters)
    return endpoint
