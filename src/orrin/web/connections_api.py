"""The routes for other programs' connections."""

from fastapi import APIRouter

from orrin.agent import Orrin


def routes(agent: Orrin) -> APIRouter:
    return APIRouter()
