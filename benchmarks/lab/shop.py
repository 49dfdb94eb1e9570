"""The app under gunicorn. Each stack runs a copy, which a deploy edits."""

import logging
import os
import time
from pathlib import Path

import psycopg
import redis
from flask import Flask, abort, request

VERSION = "2.14.0"
RATES = {"EUR": 1.0, "USD": 1.08}

logging.basicConfig(
    filename="logs/app.log",
    level=logging.INFO,
    format="%(asctime)s %(levelname)s %(name)s: %(message)s",
)
log = logging.getLogger("shop")
log.info("starting shop %s", VERSION)
app = Flask("shop")
cache = redis.Redis.from_url(os.environ["REDIS_URL"], socket_timeout=2)


def query(sql, *values):
    with psycopg.connect(os.environ["DATABASE_URL"], connect_timeout=3) as database:
        return database.execute(sql, values).fetchall()


@app.get("/")
def home():
    return {"shop": "open"}


@app.get("/products")
def products():
    return query("SELECT id, name, price FROM products ORDER BY id LIMIT 20")


@app.get("/products/<int:product>")
def product(product):
    return query("SELECT name, price FROM products WHERE id = %s", product) or abort(404)


@app.get("/search")
def search():
    # Stands for a call to another service, which a fault makes hang.
    if Path("search-hangs").exists():
        time.sleep(6)
    return {"query": request.args["q"], "results": []}


@app.get("/cart")
def cart():
    return {"views": cache.incr("cart:views")}


@app.get("/orders")
def orders():
    return query("SELECT id, total FROM orders ORDER BY id DESC LIMIT 10")


@app.post("/checkout")
def checkout():
    total = round(20 * RATES["EUR"])
    ((order,),) = query("INSERT INTO orders (total) VALUES (%s) RETURNING id", total)
    log.info("order %d placed", order)
    return {"order": order}, 201


@app.post("/login")
def login():
    if request.form["password"] != "right":
        log.warning("failed login for %s", request.form["user"])
        abort(401)
    return {"user": request.form["user"]}
