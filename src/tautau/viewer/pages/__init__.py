"""A run's pages. To add one, write a function of a `Visit` and a template, and list them here."""

from tautau.viewer.pages import build, conversations, facts, files, overview
from tautau.viewer.pages.visit import Page

PAGES = {
    "": Page(overview.overview, "overview.html", "Overview"),
    "why": Page(lambda visit: {"diagnosis": visit.run.diagnosis}, "why.html", under=""),
    "details": Page(lambda visit: {"report": visit.report}, "details.html", under=""),
    "conversations": Page(conversations.grid, "grid.html", "Conversations"),
    "conversation": Page(conversations.conversation, "conversation.html", under="conversations"),
    "cause": Page(conversations.cause, "cause.html", under="conversations"),
    "facts": Page(facts.facts, "facts.html", "Facts", facts.applies),
    "fact": Page(facts.fact, "fact.html", applies=facts.applies, under="facts"),
    "evidence": Page(files.evidence, "evidence.html", "Evidence", files.has_evidence),
    "file": Page(files.file, "file.html", applies=files.has_evidence, under="evidence"),
    "build": Page(build.timeline, "build.html", "Build", build.applies),
    "interview": Page(build.interview, "interview.html", "Interview", build.has_client),
    "code": Page(files.code, "code.html", "Code", files.has_code),
}
