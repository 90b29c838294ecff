// Package wiki is ibid as a library. A [Workspace] turns sources into a linked
// markdown wiki and answers questions with exact quotes from them.
//
// Most programs need five calls: [Init], [Open], [Workspace.Ingest],
// [Workspace.Query] and [Workspace.Close]. The other methods, by purpose:
//
//   - Ask: Search, Verify, VerifyFile.
//   - Read: Pages, Page, Links, Sources, Text, Excerpt, Claims, Claim, Cite, Status.
//   - Keep up to date: Watch, Compile, Remove.
//   - Settle disagreements: Review, ReviewAsIs, Decide.
//   - Check and repair: Lint for what the pages say, Check and Rebuild for the storage.
//   - Write in a model's place: NextWindow, SubmitClaims, NextLead, SubmitLead, SubmitAnswer.
//
// A path in a result is relative to the workspace and has forward slashes:
// "raw/notes/a.md", "wiki/index.md". An offset counts bytes of the text that
// [Workspace.Text] returns, and a range leaves out its end.
//
// A Workspace is safe for concurrent use and holds no lock between calls.
// Writers, in any process, take turns; readers work beside them.
package wiki
