"""Rotates both keysets of the running DatabaseFields sample under load: rotate.py URL AESX

It fails if a request fails, or if a search returns anything but the last value that the server acknowledged.
"""
import itertools
import json
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib import parse, request

url, aesx = sys.argv[1:]
KEYSETS, CLIENTS = ("columns", "search"), 4
opener = request.build_opener(request.ProxyHandler({}))
requests, rounds, finished = itertools.count(), [0] * CLIENTS, threading.Event()


def call(method, path, body=None, **query):
    next(requests)
    data = json.dumps(body).encode() if body else None
    message = request.Request(f"{url}{path}?{parse.urlencode(query)}", data, {"Content-Type": "application/json"}, method=method)
    with opener.open(message, timeout=60) as response:
        return json.loads(response.read() or "null")


def check(customer):
    found = call("GET", "/customers", email=customer["email"])
    assert found == [customer], f"expected {customer}, but found {found}"


def client(number):
    """Adds, changes and finds its own customers, and returns what the database must hold for them."""
    customers, choices = [], random.Random(number)
    while not finished.is_set():
        name = f"{number}-{rounds[number]}"
        customers.append(call("POST", "/customers", {"email": f"{name}@example.com", "iban": f"XX00 {name}"}))
        changed = choices.choice(customers)
        check(changed)
        changed["iban"] = f"XX00 changed by {name}"
        call("PUT", f"/customers/{changed['id']}/iban", iban=changed["iban"])
        check(customers[-1])
        rounds[number] += 1
    return customers


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the server did not get there"
        for each in clients:
            if each.done():
                each.result()
        time.sleep(0.02)


def loaded(name):
    entry = call("GET", "/keys")["entries"][f"keyset:{name}"]
    assert entry["status"] == "Healthy", entry
    return entry["data"]


def tool(command, name, *key):
    arguments = [aesx, "keyset", command, f"data/{name}.keyset", *map(str, key), "--key-file", "data/master.key"]
    return subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout


def let_requests_end():
    """Returns when each client has finished a round that began after this call."""
    before = list(rounds)
    wait_until(lambda: all(now >= then + 2 for now, then in zip(rounds, before)))


def rotate():
    old = {name: loaded(name)["primaryKeyId"] for name in KEYSETS}
    new = {name: int(tool("add", name)) for name in KEYSETS}
    wait_until(lambda: all(new[name] in loaded(name)["enabledKeyIds"] for name in KEYSETS))
    let_requests_end()

    for name in KEYSETS:
        tool("promote", name, new[name])
    wait_until(lambda: all(loaded(name)["primaryKeyId"] == new[name] for name in KEYSETS))
    let_requests_end()

    totals = call("POST", "/keys/reencrypt")
    assert totals["rowsRewritten"] > 0 and totals["rowsSkipped"] == 0, totals
    assert {usage["keyId"] for usage in call("GET", "/keys/rows")} == set(new.values())

    for name in KEYSETS:
        tool("disable", name, old[name])
    wait_until(lambda: all(loaded(name)["enabledKeyIds"] == [new[name]] for name in KEYSETS))
    let_requests_end()


with ThreadPoolExecutor(CLIENTS) as pool:
    clients = [pool.submit(client, number) for number in range(CLIENTS)]
    try:
        let_requests_end()
        rotate()
    finally:
        finished.set()
    customers = [customer for each in clients for customer in each.result()]
    under_load = next(requests)
    list(pool.map(check, customers))

print(f"A rotation during {under_load} requests: none failed, and all {len(customers)} customers have their last value")
