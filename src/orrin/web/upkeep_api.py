"""The routes for backups and upkeep."""

from fastapi import APIRouter

from orrin.agent import Orrin


def routes(agent: Orrin) -> APIRouter:
    return APIRouter()
