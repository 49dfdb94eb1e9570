"""The routes for the LLM."""

from fastapi import APIRouter

from orrin.agent import Orrin


def routes(agent: Orrin) -> APIRouter:
    return APIRouter()
