"""What the API says of the bundles that were opened."""

from datetime import datetime

from pydantic import BaseModel, Field


class OpenedBundle(BaseModel):
    lab: str = Field(description="Whose it is. Its results have this as their `lab`.")
    results: int
    made_with: str = Field(description="The version of montbench that made it.")
    added_by: str
    added_at: datetime
