"""The routes for the native model."""

from fastapi import APIRouter

from orrin.agent import Orrin


def routes(agent: Orrin) -> APIRouter:
    return APIRouter()
