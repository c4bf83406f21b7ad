"""Sends one notice over HTTP or SMTP. No error repeats a channel's URL, which may hold its secret."""

import base64
import hmac
import json
import logging
import smtplib
import ssl
import time
from email.message import EmailMessage
from email.utils import formatdate
from urllib.parse import unquote, urlsplit

import httpx

from ...jobs.api.notices import EMAIL, SLACK
from ..access.gate import is_loopback
from ..database.tables import moment
from .tables import ChannelRow, DeliveryRow

KEY_PREFIX = "whsec_"
TIMEOUT_S = 15

_SLACK_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LONGEST_SLACK_TEXT = 3500

# At a lower level, httpx logs each URL that it calls.
logging.getLogger("httpx").setLevel(logging.WARNING)


class NotDeliveredError(Exception):
    def __init__(self, reason: str, recipients: list[str] | None = None) -> None:
        super().__init__(reason)
        # Where a mail reached only some: the others.
        self.recipients = recipients


def send(channel: ChannelRow, notice: DeliveryRow) -> None:
    try:
        (_mail if channel.kind == EMAIL else _post)(channel, notice)
    except (OSError, httpx.HTTPError, UnicodeError) as error:
        raise NotDeliveredError(f"{type(error).__name__}: {error}".strip(": ")[:300]) from None


def _post(channel: ChannelRow, notice: DeliveryRow) -> None:
    """Posts a notice, signed as the Standard Webhooks specification has it."""
    assert channel.secret
    if channel.kind == SLACK:
        text = "\n".join([notice.subject, *notice.lines])[:_LONGEST_SLACK_TEXT]
        payload = {"text": text.translate(_SLACK_ESCAPES), "mrkdwn": False}
    else:
        content = {"subject": notice.subject, "text": "\n".join(notice.lines), "data": notice.data}
        payload = {"type": notice.event, "timestamp": moment(notice.created_at).isoformat(), **content}
    body, sent_at = json.dumps(payload), str(int(time.time()))
    key = base64.b64decode(channel.secret.removeprefix(KEY_PREFIX))
    signature = hmac.digest(key, f"{notice.id}.{sent_at}.{body}".encode(), "sha256")
    headers = {
        "Content-Type": "application/json",
        "webhook-id": notice.id,
        "webhook-timestamp": sent_at,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    through_proxy = not is_loopback(urlsplit(channel.url).hostname or "")
    options = {"timeout": TIMEOUT_S, "trust_env": through_proxy, "verify": ssl.create_default_context()}
    # The answer's body is never read, so a receiver cannot keep us with an endless one.
    with httpx.stream("POST", channel.url, content=body, headers=headers, **options) as response:
        if not response.is_success:
            moved = "; redirects are not followed" if response.is_redirect else ""
            raise NotDeliveredError(f"The receiver answered {response.status_code}{moved}")


def _mail(channel: ChannelRow, notice: DeliveryRow) -> None:
    url, context = urlsplit(channel.url), ssl.create_default_context()
    host = url.hostname or ""
    if url.scheme == "smtps":
        connection = smtplib.SMTP_SSL(host, url.port or 465, timeout=TIMEOUT_S, context=context)
    else:
        connection = smtplib.SMTP(host, url.port or 25, timeout=TIMEOUT_S)
    with connection:
        connection.ehlo()
        if url.scheme == "smtp" and not is_loopback(host):
            if connection.has_extn("starttls"):
                connection.starttls(context=context)
            elif url.username:
                raise NotDeliveredError("The mail server offers no STARTTLS, so the password was not sent")
        if url.username:
            connection.login(unquote(url.username), unquote(url.password or ""))
        refused = connection.send_message(_message(channel, notice), to_addrs=notice.recipients)
    if refused:
        raise NotDeliveredError(f"The mail server refused {', '.join(refused)}", list(refused))


def _message(channel: ChannelRow, notice: DeliveryRow) -> EmailMessage:
    message = EmailMessage()
    # The library would decode a MIME encoded word in a subject, and users' text must stay as it is.
    message["Subject"] = f"[montbench] {notice.subject}".replace("=?", "= ?")
    message["From"], message["To"] = channel.sender, ", ".join(channel.recipients)
    message["Date"], message["Auto-Submitted"] = formatdate(notice.created_at, usegmt=True), "auto-generated"
    message["Message-ID"] = f"<{notice.id}@{str(channel.sender).rpartition('@')[2]}>"
    message.set_content("\n".join([notice.subject, "", *notice.lines, ""]), cte="quoted-printable")
    return message
