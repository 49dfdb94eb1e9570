"""The routes for skills."""

from fastapi import APIRouter

from orrin.agent import Orrin


def routes(agent: Orrin) -> APIRouter:
    return APIRouter()
