"""Prints the OpenAPI document with all routes that the screen may call. Its API types are generated from it."""

import json

from fidara_core.registry import load_registry
from fidara_core.settings import Settings
from fidara_web.app import api_routes
from fidara_web.openapi import openapi_document

if __name__ == "__main__":
    settings = Settings.model_construct(public_shares_enabled=True)
    print(json.dumps(openapi_document(api_routes(settings, load_registry()))))
