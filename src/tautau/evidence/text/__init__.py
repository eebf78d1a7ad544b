"""The kinds that are text, and need nothing beyond the standard library."""

from tautau.evidence.artifact import Kind
from tautau.evidence.text import exports, mail, markdown, page, transcripts

KINDS = {
    kind.name: kind
    for kind in (
        Kind("handbook_md", "documents", "text", ".md", markdown.render, markdown.read),
        Kind("memo_md", "documents", "text", ".md", markdown.render, markdown.read),
        Kind("knowledge_article", "documents", "text", ".md", markdown.render, markdown.read),
        Kind("help_page", "documents", "text", ".html", page.render, page.read),
        Kind("meeting_notes", "conversations", "text", ".md", markdown.render, markdown.read),
        Kind("support_case", "conversations", "text", ".txt", transcripts.case, transcripts.read),
        Kind(
            "meeting_transcript", "conversations", "text", ".vtt", transcripts.vtt, transcripts.read
        ),
        Kind("email_thread", "conversations", "text", ".eml", mail.render, mail.read),
        Kind("chat_export", "conversations", "text", ".json", exports.chat, exports.read_json),
        Kind("ticket_export", "exports", "text", ".json", exports.ticket, exports.read_json),
        Kind("qa_export", "exports", "text", ".csv", exports.sheet, exports.read_sheet),
        Kind("rate_csv", "exports", "text", ".csv", exports.sheet, exports.read_sheet),
    )
}
