package wiki

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// writeByHeading copies each fresh sentence into a section that has its source's last heading.
func writeByHeading(t scriptedTask) (written scriptedArticle) {
	for _, line := range t.Fresh {
		heading := ""
		if at := strings.LastIndex(line.Where, " > "); at >= 0 {
			heading = line.Where[at+3:]
		}
		written.Sections = append(written.Sections, scriptedSection{heading, line.saying(line.Text)})
	}
	return written
}

const corvidProfile = `# Profile

Corvid Press is a publisher in Norwich.

## Printing

Corvid Press prints atlases on 4 offset presses.

## Staff

Corvid Press employs 40 binders and typesetters.

## Delivery

Corvid Press delivers parcels by 6 electric vans.
`

func corvid(t *testing.T, write func(scriptedTask) scriptedArticle) (*Workspace, *llmtest.Server, string) {
	w, server := compileWorkspace(t, scriptedModel{plan: planAll("Corvid Press"), write: write}.reply)
	folder := docsFolder(t, map[string]string{"profile.md": corvidProfile})
	mustIngest(t, w, folder)
	return w, server, folder
}

func TestNewSourcesReviseOnlyWhatTheyTouchAndOnce(t *testing.T) {
	w, server, folder := corvid(t, writeByHeading)
	calls, revisions := len(server.Requests()), filesUnder(t, w, ".ibid/journal")
	mustIngest(t, w, writeFiles(t, folder, map[string]string{
		"may.md":  "# May\n\n## Staff\n\nCorvid Press hired 3 apprentice binders.\n",
		"june.md": "# June\n\n## Staff\n\nCorvid Press pays its typesetters weekly.\n",
	}))
	tasks := tasksOf(server, calls)
	if len(tasks) != 1 || len(tasks[0].Fresh) != 2 || strings.Contains(tasks[0].Prompt, "offset presses") || strings.Contains(tasks[0].Prompt, "electric vans") {
		t.Fatalf("the writer was given %+v", tasks)
	}
	compiledContains(t, tasks[0].Prompt, "employs 40 binders and typesetters.[^", "Printing", "Delivery")
	for path, event := range filesUnder(t, w, ".ibid/journal") {
		if revisions[path] == "" && (strings.Contains(event, "offset presses") || strings.Contains(event, "is a publisher")) {
			t.Errorf("%s revises another section:\n%s", path, event)
		}
	}
	_, staff, _ := strings.Cut(compiledPage(t, w, "Corvid Press"), "## Staff")
	staff, _, _ = strings.Cut(staff, "## Delivery")
	compiledContains(t, staff, "employs 40", "hired 3", "weekly")
}

func TestARevisionLosesNothingThatTheModelLeavesOut(t *testing.T) {
	w, _, folder := corvid(t, func(task scriptedTask) scriptedArticle {
		if hired := task.find("hired"); hired.Number > 0 { // one section that it was shown, and one that it was not
			return scriptedArticle{Sections: []scriptedSection{
				{"Staff", hired.saying(hired.Text)}, {"Delivery", hired.saying("Corvid Press hired 9 drivers.")}, {"Printing", ""},
				{"", task.find("employs").saying("Corvid Press employs binders.")}, // which drops the figure
			}}
		}
		return writeByHeading(task)
	})
	mustIngest(t, w, writeFiles(t, folder, map[string]string{"may.md": "Corvid Press hired 3 apprentice binders.\n"}))
	compiledContains(t, compiledPage(t, w, "Corvid Press"), "offset presses.[^", "and typesetters.[^", "electric vans.[^", "apprentice binders.[^")
}

func TestAHeldRevisionIsShownAsADiff(t *testing.T) {
	w, server, folder := corvid(t, func(task scriptedTask) scriptedArticle {
		if hired, employs := task.find("hired"), task.find("employs"); hired.Number > 0 {
			return scriptedArticle{Sections: []scriptedSection{{"Staff", employs.saying("Corvid Press currently employs 40 binders and typesetters.") + " " + hired.saying(hired.Text)}}}
		}
		return writeByHeading(task)
	})
	ingestUncompiled(t, w, writeFiles(t, folder, map[string]string{"may.md": "Corvid Press hired 3 apprentice binders.\n"}))
	report, calls := must(w.Compile(t.Context(), CompileOptions{Hold: true}))(t), len(server.Requests())
	items := must(w.Review(t.Context(), ReviewFilter{Kind: "text"}))(t)
	if len(items) != 1 || !report.Held || strings.Contains(items[0].Diff, "offset") {
		t.Fatalf("in review: %+v", items)
	}
	compiledContains(t, items[0].Diff, "- Corvid Press employs 40", "+ Corvid Press currently employs 40", "+ Corvid Press hired 3")
	for _, step := range []struct {
		action string
		shown  bool
	}{{"approve", true}, {"undo", false}, {"reject", false}, {"undo", false}, {"approve", true}} {
		must(w.Decide(t.Context(), Decision{Action: step.action, IDs: []string{items[0].ID}}))(t)
		page := compiledPage(t, w, "Corvid Press")
		if strings.Contains(page, "currently employs") != step.shown || must(w.Status())(t).Owed.Approvals > 0 != (step.action == "undo") {
			t.Fatalf("after %s, with %+v owed:\n%s", step.action, must(w.Status())(t).Owed, page)
		}
		compiledContains(t, page, "binders and typesetters.[^", "hired 3 apprentice") // as a quote, if not in the article
	}
	if mustCompile(t, w); len(server.Requests()) != calls {
		t.Errorf("the review cost %d calls", len(server.Requests())-calls)
	}
	sameAfterRebuild(t, w)
}

func TestASectionWhoseHeadingWasRefusedIsRevisedInPlace(t *testing.T) {
	w, _, folder := corvid(t, func(task scriptedTask) scriptedArticle {
		employs := task.find("employs")
		if hired := task.find("hired"); hired.Number > 0 {
			return scriptedArticle{Sections: []scriptedSection{{"Staff", employs.saying(employs.Text) + " " + hired.saying(hired.Text)}}}
		}
		return scriptedArticle{Sections: []scriptedSection{{"Staff since 1990", employs.saying(employs.Text)}}}
	})
	mustIngest(t, w, writeFiles(t, folder, map[string]string{"may.md": "Corvid Press hired 3 apprentice binders.\n"}))
	if page, _, _ := strings.Cut(compiledPage(t, w, "Corvid Press"), "*Written by"); strings.Count(page, "## Staff") != 1 || !strings.Contains(page, "hired 3") {
		t.Errorf("the article is\n%s", page)
	}
}

var pageKeyLine = regexp.MustCompile(`(?m)^ibid: .*$`)

// A title, a heading or a table's header may have words that only one of the page's sources bears out.
func TestLabelsGoWithTheirEvidence(t *testing.T) {
	const fined = "Corvid Press was fined $7,300 by the Zennor Tribunal.\n"
	for name, test := range map[string]struct {
		change func(w *Workspace, folder string)
		within string
	}{
		"rm": {func(w *Workspace, _ string) { removeSource(t, w, "a.md") }, "."},
		"a change": {func(w *Workspace, folder string) {
			ingestUncompiled(t, w, writeFiles(t, folder, map[string]string{"a.md": "Corvid Press was warned.\n"}))
		}, "wiki"},
	} {
		w, _ := compileWorkspace(t, scriptedModel{plan: planAll("Corvid Press and the Zennor Tribunal"), write: func(task scriptedTask) scriptedArticle {
			fine, atlases := task.find("fined"), task.find("atlases")
			return scriptedArticle{Sections: []scriptedSection{
				{"After the fine of $7,300", fine.saying(fine.Text) + " " + atlases.saying(atlases.Text)},
				{"Work", "### Since the Zennor Tribunal\n\n" + atlases.saying("Corvid Press currently prints atlases.")},
			}}
		}}.reply)
		folder := docsFolder(t, map[string]string{"a.md": fined, "b.md": "Corvid Press prints atlases.\n"})
		mustIngest(t, w, folder)
		compiledContains(t, compiledPage(t, w, "Corvid Press and the Zennor Tribunal"), "## After the fine of", "### Since the Zennor")
		test.change(w, folder)
		for path, content := range filesUnder(t, w, test.within) {
			// A change keeps the old version, and a page's key is no part of what it says.
			if test.within == "wiki" {
				content = pageKeyLine.ReplaceAllString(content, "")
			}
			if text := strings.ToLower(path + content); strings.Contains(text, "7,300") || strings.Contains(text, "zennor") {
				t.Errorf("after %s, %s has its words: %.600q", name, path, content)
			}
		}
		if len(pagesSaying(t, w, "currently prints atlases")) != 1 {
			t.Errorf("after %s, the other source's sentence is on %v", name, pagesSaying(t, w, "currently prints atlases"))
		}
		mustBeSound(t, w)
		sameAfterRebuild(t, w)
	}
}

func TestCodeGetsAnArchitecturePage(t *testing.T) {
	folder := docsFolder(t, map[string]string{
		"go.mod":       "module example.com/port\n",
		"quay/quay.go": "// Package quay books berths for ships.\npackage quay\n\nimport \"example.com/port/tide\"\n\n// Book reserves a berth at high tide.\nfunc Book() bool {\n\treturn tide.High()\n}\n",
		"tide/tide.go": "// Package tide predicts the water level.\npackage tide\n\n// High reports whether the tide is in.\nfunc High() bool {\n\treturn true\n}\n",
	})
	// A model that plans none is still asked for it, and the imports stand in for its diagram.
	for drawn, planned := range map[string]bool{"High": true, "tide": false} {
		w, server := compileWorkspace(t, scriptedModel{
			plan: func(passages []scriptedLine) (pages []scriptedPage) {
				for i := 0; planned && i < len(passages); i++ {
					pages = planOn(pages, "Architecture", "overview", passages[i])
				}
				return pages
			},
			write: func(task scriptedTask) scriptedArticle {
				quay, tide := task.find("Package quay"), task.find("Package tide")
				return scriptedLead(quay.saying(quay.Text), tide.saying(tide.Text),
					"```mermaid\n"+task.find("tide.High()").saying("Book --> High ")+"\n"+quay.saying("Book --> Launder ")+"\n```")
			},
		}.reply)
		server.SetContext(32_000)
		mustIngest(t, w, folder)
		page := must(w.Page("Architecture"))(t)
		if compiledContains(t, page.Markdown, "books berths for ships.[^", "quay.go#L1"); page.Type != "overview" || strings.Contains(page.Markdown, "Launder") {
			t.Errorf("the page is\n%s", page.Markdown)
		}
		_, diagram, _ := strings.Cut(page.Markdown, "```mermaid")
		diagram, _, _ = strings.Cut(diagram, "```")
		compiledContains(t, diagram, "-->", drawn)
	}
}

func TestADisagreementReachesReviewWithBothSidesOnThePage(t *testing.T) {
	w, _ := compileWorkspace(t, scriptedModel{plan: planAll("Corvid Press"), write: func(task scriptedTask) scriptedArticle {
		norwich, written := task.find("Norwich"), writeByHeading(task)
		if hull := task.find("Hull"); hull.Number > 0 { // it takes one side
			written = scriptedLead(norwich.saying(norwich.Text))
			written.Disagreements = [][2]int{{norwich.Number, hull.Number}, {norwich.Number, task.find("atlases").Number}, {norwich.Number, 99}}
		}
		return written
	}}.reply)
	const first = "# Survey\n\nThe head office of Corvid Press is in Norwich.\n"
	folder := docsFolder(t, map[string]string{"a.md": first})
	mustIngest(t, w, folder)
	ingestUncompiled(t, w, writeFiles(t, folder, map[string]string{
		"b.md": "# Visit\n\nCorvid Press runs everything from a head office beside the docks at Hull. Corvid Press prints atlases.\n",
	}))
	conflicts := func() []ReviewItem { return must(w.Review(t.Context(), ReviewFilter{Kind: "conflict"}))(t) }
	before, report := len(conflicts()), mustCompile(t, w)
	if before != 0 || len(conflicts()) != 1 || len(report.Warnings) != 2 {
		t.Fatalf("%d conflicts by rule and %d with the model, want 0 and 1; warnings %q", before, len(conflicts()), report.Warnings)
	}
	compiledContains(t, fmt.Sprint(conflicts()[0].Sides), "Norwich", "Hull")
	page, _, _ := strings.Cut(compiledPage(t, w, "Corvid Press"), "\n[^")
	compiledContains(t, page, "Norwich", "Hull", "the sources disagree")
	if ingestUncompiled(t, w, writeFiles(t, folder, map[string]string{"a.md": first + "\nThe survey took a week.\n"})); len(conflicts()) != 1 {
		t.Errorf("%d conflicts after an edit to one side", len(conflicts()))
	}
	if mustRebuild(t, w); len(conflicts()) != 1 {
		t.Errorf("%d conflicts after a rebuild", len(conflicts()))
	}
	if removeSource(t, w, "b.md"); len(conflicts()) != 0 {
		t.Errorf("%d conflicts with one side removed", len(conflicts()))
	}
	wantNowhere(t, w, "docks at Hull")
}

func TestWhatTheModelAsksForInVainIsReported(t *testing.T) {
	w, _ := compileWorkspace(t, scriptedModel{
		plan: func([]scriptedLine) []scriptedPage {
			return []scriptedPage{
				{Title: "Slip glaze", Type: "concept", Passages: []int{1}, Replaces: []string{"Porcelain"}}, {Title: "Royal Society", Type: "entity", Passages: []int{1}},
				{Title: "Firing", Type: "recipe", Passages: []int{1}}, {Title: "Workers", Type: "concept", Passages: []int{7}}, {Title: "Yard", Type: "concept", Passages: []int{1}},
			}
		},
		write: func(task scriptedTask) scriptedArticle {
			if task.Title == "Yard" {
				return scriptedArticle{}
			}
			return scriptedArticle{Sections: []scriptedSection{{"Banned in 1990", task.find("dries").saying("Slip glaze dries in 40 minutes in the [[Courtyards|yard]].")}}}
		},
	}.reply)
	report := mustIngest(t, w, docsFolder(t, map[string]string{"a.txt": "Before firing, the workers apply slip glaze by hand. In the yard slip glaze dries in 40 minutes.\n"})).Compiled
	compiledContains(t, fmt.Sprint(report.Warnings), `"Porcelain"`, `"Royal Society"`, `"recipe"`, `"Workers"`, `"Courtyards"`, "Yard")
	compiledContains(t, fmt.Sprint(report.Refusals), "Banned in 1990")
	if !slices.Equal(report.Articles, []string{"wiki/concepts/slip-glaze.md"}) || len(pagesSaying(t, w, "1990"))+len(pagesSaying(t, w, "Royal")) > 0 {
		t.Errorf("articles: %v", report.Articles)
	}
}

func TestTheSchemaReachesThePrompts(t *testing.T) {
	const schema = "# Schema\n\n## Page kinds\n\n- Procedure: the steps of one job.\n\n## Emphasis\n\nStress temperatures.\n\n## Glossary\n\n- Purchase order: PO\n- Bill of lading: waybill\n"
	for _, context := range []int{4096, 200_000} {
		w, server := compileWorkspace(t, scriptedModel{write: writeByHeading, plan: func(passages []scriptedLine) []scriptedPage {
			return planOn(nil, "Chilled delivery", "procedure", passages[0])
		}}.reply)
		server.SetContext(context)
		writeFiles(t, w.Dir(), map[string]string{"SCHEMA.md": schema})
		mustIngest(t, w, docsFolder(t, map[string]string{"a.md": "Chilled cartons stay below four degrees during a delivery, whatever the PO says.\n"}))
		asked := lists.Filter(server.Requests(), func(r llmtest.Request) bool { return !r.Judging() })
		for _, r := range asked {
			if compiledContains(t, r.User, "Stress temperatures.", "Purchase order: PO"); strings.Contains(r.User, "waybill") {
				t.Errorf("a term that the text does not use is in\n%s", r.User)
			}
		}
		// A server may ignore the schema, so the prompt itself must name the kinds.
		compiledContains(t, strings.ToLower(asked[0].Prompt()), "procedure")
		if compiledContains(t, string(asked[0].Schema), `"procedure"`); context > 4096 {
			compiledContains(t, asked[0].User, "the steps of one job")
		}
		if page := must(w.Page("Chilled delivery"))(t); len(asked) != 2 || page.Type != "procedure" {
			t.Errorf("after %d calls the page is a %s", len(asked), page.Type)
		}
	}
}

func TestThePlannerIsShownThePageThatANewSourceBelongsOn(t *testing.T) {
	sources := map[string]string{"z.md": "Zircon Cooling keeps chilled cartons below four degrees during every delivery.\n"}
	for i := range 12 { // more than are listed in a small context
		sources[fmt.Sprint(i, ".md")] = firmName(i) + " stores " + compileWord(i) + ".\n"
	}
	server := llmtest.New(t, scriptedModel{plan: planFirms}.reply)
	for _, embedder := range []string{"openai:vectors", files.Off} {
		w := newWorkspace(t, Options{Model: llmtest.Model, Embedder: embedder, Getenv: server.Env})
		mustIngest(t, w, docsFolder(t, sources))
		ingestWith(t, w, IngestOptions{Files: []File{{Name: "new.md", Data: []byte("drivers say chilled cartons rarely stay below four degrees during a delivery.")}}})
		plans := lists.Filter(server.Requests(), func(r llmtest.Request) bool { return r.SchemaName == "plan" })
		compiledContains(t, plans[len(plans)-1].User, "drivers say", "Zircon Cooling (entity)")
	}
}

func TestAnEntityGetsNothingFromASourceThatNeverNamesIt(t *testing.T) {
	w, _ := compileWorkspace(t, scriptedModel{
		plan: planAll("Birch Freight"),
		write: func(task scriptedTask) scriptedArticle {
			return scriptedLead(task.find("invoices").saying(task.find("invoices").Text))
		},
	}.reply)
	report := mustIngest(t, w, docsFolder(t, map[string]string{
		"a.txt": "All invoices are due net 30.\n", "b.txt": "The invoices of Birch Freight are due net 60.\n",
	})).Compiled
	compiledContains(t, fmt.Sprint(report.Warnings), `a.txt is not filed under "Birch Freight"`)
	if page := compiledPage(t, w, "Birch Freight"); strings.Contains(page, "net 30") || !strings.Contains(page, "net 60") {
		t.Errorf("the page is\n%s", page)
	}
}

func TestCopiedSentencesDisplaceNoQuote(t *testing.T) {
	const copied = 9
	w, _ := compileWorkspace(t, scriptedModel{plan: planAll("Corvid Press"), write: func(task scriptedTask) scriptedArticle {
		lines := lists.Map(task.Evidence[:copied], func(line scriptedLine) string { return line.saying(line.Text) })
		return scriptedArticle{Sections: []scriptedSection{{"", strings.Join(lines, " ")}}}
	}}.reply)
	notes := map[string]string{}
	for i := range 2 * copied {
		notes[compileWord(i, 0)+".md"] = fmt.Sprintf("Corvid Press prints %s atlases for the %s market.\n", compileWord(i, 1), compileWord(i, 2))
	}
	ingestUncompiled(t, w, docsFolder(t, notes))
	quotes := regexp.MustCompile(`prints \w+ atlases`).FindAllString(compiledPage(t, w, "Corvid Press"), -1)
	if len(lists.Sorted(quotes)) <= copied {
		t.Fatalf("rules quote too little for the test: %q", quotes)
	}
	must(w.Compile(t.Context(), CompileOptions{}))(t)
	compiledContains(t, compiledPage(t, w, "Corvid Press"), append(quotes, "Written by")...)
}
