"""The API reference, made from the OpenAPI document."""

import json
from collections import defaultdict
from typing import Any

from fastapi import Request, Response

from ..rendering import page_router, render

router = page_router(public=True)


@router.get("/docs")
def reference_page(request: Request) -> Response:
    document = request.app.openapi()
    sections: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
            status, answer = next(iter(operation["responses"].items()))
            sections[operation["tags"][0]].append(
                {
                    "method": method.upper(),
                    "path": path,
                    "description": operation.get("description", ""),
                    "role": operation["security"][0]["token"][0] if "security" in operation else None,
                    "parameters": [
                        parameter for parameter in operation.get("parameters", []) if parameter["in"] != "path"
                    ],
                    "body": body.get("schema"),
                    "example": json.dumps(body["example"]) if "example" in body else None,
                    "status": status,
                    "answer": answer.get("content", {}).get("application/json", {}).get("schema"),
                }
            )
    schemas = document["components"]["schemas"]
    return render(
        request, "reference.html", sections=sections, schemas=schemas, origin=str(request.base_url).rstrip("/")
    )
