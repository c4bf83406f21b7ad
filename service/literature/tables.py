"""The rows that users have added."""

from sqlalchemy.orm import Mapped, mapped_column

from ...jobs.stages.state import Document
from ..database.tables import Base


class PublishedRow(Base):
    __tablename__ = "published"

    serial: Mapped[int] = mapped_column(primary_key=True)
    # A hash of the content, so that adding a file again adds nothing.
    id: Mapped[str] = mapped_column(unique=True)
    source: Mapped[str]
    fields: Mapped[Document]
    added_by: Mapped[str]
    created_at: Mapped[float]
