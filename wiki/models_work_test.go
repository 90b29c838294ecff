package wiki

import (
	"encoding/binary"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ibid-wiki/ibid/internal/bert/berttest"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// stall holds calls up until it is released.
type stall struct {
	reached, released chan struct{}
	reach, release    func()
}

func newStall(t *testing.T) *stall {
	s := &stall{reached: make(chan struct{}), released: make(chan struct{})}
	s.reach, s.release = sync.OnceFunc(func() { close(s.reached) }), sync.OnceFunc(func() { close(s.released) })
	t.Cleanup(s.release)
	return s
}

func (s *stall) hold() {
	s.reach()
	<-s.released
}

// stallAt holds up a server's calls that match.
func stallAt(t *testing.T, server *llmtest.Server, matches func(llmtest.Request) bool) *stall {
	s := newStall(t)
	server.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) {
		if matches(r) {
			s.hold()
		}
		return llmtest.Reply{}, false
	})
	return s
}

// during runs meanwhile while work is held up, and then lets work finish.
func (s *stall) during(t *testing.T, work func() error, meanwhile func()) {
	t.Helper()
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case <-s.reached:
	case err := <-done:
		t.Fatalf("the model was not called: %v", err)
	}
	meanwhile()
	s.release()
	noError(t, <-done)
}

// rival is another program in the same workspace, which must never have to wait.
func rival(t *testing.T, w *Workspace, s *stall) *Workspace {
	options := optionsOf(w)
	options.Notice = func(message string) {
		if strings.Contains(message, "waiting for") {
			t.Error(message)
			s.release()
		}
	}
	return reopen(t, w.Dir(), options)
}

func ingesting(t *testing.T, w *Workspace, paths ...string) func() error {
	return func() error {
		_, err := w.Ingest(t.Context(), IngestOptions{Paths: paths})
		return err
	}
}

func removeSource(t *testing.T, w *Workspace, name string) {
	t.Helper()
	must(w.Remove(t.Context(), RemoveOptions{Sources: []string{name}, Force: true}))(t)
}

func saysMarzipan(r llmtest.Request) bool { return strings.Contains(string(r.Body), "marzipan") }

var harbourWriter = scriptedRewording(
	"The quartermaster hides marzipan beneath the lighthouse stairs", "Beneath the lighthouse stairs the quartermaster hides marzipan",
	"The ferry sails at dawn", "At dawn the ferry sails",
)

func TestOthersWriteWhileTheModelHangs(t *testing.T) {
	t.Parallel()
	for name, matches := range map[string]func(llmtest.Request) bool{
		"planning": saysMarzipan,
		"writing":  func(r llmtest.Request) bool { return saysMarzipan(r) && r.SchemaName == "article" },
		"judging":  func(r llmtest.Request) bool { return saysMarzipan(r) && r.Judging() },
	} {
		t.Run(name, func(t *testing.T) {
			w, server := compileWorkspace(t, harbourWriter)
			s, files := stallAt(t, server, matches), harbourDocs()
			files["memos/terms.md"] += "\nThe stairs are steep. The lamp burns oil. The keeper is called at dusk.\n"
			docs := docsFolder(t, files)
			s.during(t, ingesting(t, w, docs), func() {
				other := rival(t, w, s)
				conflict := must(other.Review(t.Context(), ReviewFilter{}))(t)[0]
				must(other.Decide(t.Context(), Decision{Action: "resolve", IDs: []string{conflict.ID}, Keep: "1"}))(t)
				removeSource(t, other, "terms.md")
				ferry := File{Name: "ferry.md", Data: []byte("The ferry sails at dawn.")}
				if report := ingestWith(t, other, IngestOptions{Files: []File{ferry}}); report.Added != 1 || len(report.Warnings) != 1 {
					t.Errorf("the other ingest gave %+v", report)
				}
			})
			if paths := filesHolding(t, w, "marzipan"); len(paths) > 0 {
				t.Errorf("removed text is in %v", paths)
			}
			if len(pagesSaying(t, w, "At dawn the ferry sails")) == 0 || must(w.Status())(t).Pending != 0 {
				t.Error("the source that came meanwhile was not read")
			}
			mustBeSound(t, w)
		})
	}
}

func TestReplyAboutChangedTextIsNotStored(t *testing.T) {
	t.Parallel()
	for _, call := range []string{"plan", "article"} {
		w, server := compileWorkspace(t, harbourWriter)
		s, docs := stallAt(t, server, func(r llmtest.Request) bool { return saysMarzipan(r) && r.SchemaName == call }), docsFolder(t, harbourDocs())
		s.during(t, ingesting(t, w, docs), func() {
			replaceIn(t, filepath.Join(docs, "memos/terms.md"), "marzipan", "nougat")
			ingestUncompiled(t, rival(t, w, s), docs)
		})
		if paths := filesHolding(t, w, "stairs the quartermaster hides"); len(paths) > 0 {
			t.Errorf("during the %s: the reply is in %v", call, paths)
		}
		mustCompile(t, w)
		if !slices.ContainsFunc(tasksOf(server, 0), func(task scriptedTask) bool { return task.find("nougat").Number > 0 }) || must(w.Status())(t).Pending > 0 {
			t.Errorf("during the %s: the new text never reached a writer", call)
		}
		mustBeSound(t, w)
	}
}

func TestCompileOutlivesARebuild(t *testing.T) {
	t.Parallel()
	w, server := compileWorkspace(t, harbourWriter)
	docs := docsFolder(t, harbourDocs())
	ingestUncompiled(t, w, docs)
	replaceIn(t, filepath.Join(docs, "memos/terms.md"), "45", "60") // so that a rebuild numbers the chunks differently
	ingestUncompiled(t, w, docs)
	s := stallAt(t, server, saysMarzipan)
	s.during(t, func() error {
		_, err := w.Compile(t.Context(), CompileOptions{Source: "docs/memos"})
		return err
	}, func() { must(rival(t, w, s).Rebuild(t.Context()))(t) })
	if len(pagesSaying(t, w, "stairs the quartermaster hides")) == 0 {
		t.Error("what was paid for is lost")
	}
	mustBeSound(t, w)
}

func TestHandedOverSourcesKeepTheirHold(t *testing.T) {
	t.Parallel()
	// The second sentence is on a subject whose page the first run has yet to write, and gathers evidence for.
	const ferry = "The ferry sails at dawn.\n\nTern Shipping says: The ferry sails at dawn."
	for _, options := range []IngestOptions{{Hold: true}, {NoCompile: true}} {
		w, server := compileWorkspace(t, harbourWriter)
		s := stallAt(t, server, saysMarzipan)
		options.Files = []File{{Name: "ferry.md", Data: []byte(ferry)}}
		s.during(t, ingesting(t, w, docsFolder(t, harbourDocs())), func() { ingestWith(t, rival(t, w, s), options) })
		switch owed := must(w.Status())(t).Owed; {
		case options.NoCompile && owed.Windows != 1:
			t.Errorf("a source that was not to be compiled was read: %+v", owed)
		case options.Hold && (len(pagesSaying(t, w, "At dawn the ferry")) > 0 || owed.Approvals == 0):
			t.Errorf("text that was to be held is on %v, or missing", pagesSaying(t, w, "At dawn the ferry"))
		}
	}
}

func TestOthersWriteWhileTheEmbedderHangs(t *testing.T) {
	t.Parallel()
	server := llmtest.New(t, nil)
	w, s := newWorkspace(t, embeddingAt(server)), stallAt(t, server, saysMarzipan)
	var removed uint64
	s.during(t, ingesting(t, w, docsFolder(t, harbourDocs())), func() {
		removed = must(catalog.Get(w.folder.Ledger, func(c *catalog.Catalog) uint64 {
			return retrieve.VectorKey(c.Claims.Passage(c.Sources.At("raw/docs/memos/terms.md").First).Embedded())
		}))(t)
		other := rival(t, w, s)
		removeSource(t, other, "terms.md")
		ingestWith(t, other, IngestOptions{Files: []File{{Name: "ferry.md", Data: []byte("The ferry sails at dawn.")}}})
		must(other.Rebuild(t.Context()))(t)
	})
	wantEmbedded(t, w, 0)
	mustBeSound(t, w)
	for path, content := range filesUnder(t, w, ".ibid/vectors") {
		if strings.Contains(content, string(binary.LittleEndian.AppendUint64(nil, removed))) {
			t.Errorf("%s has the vector of removed text", path)
		}
	}
}

func TestAnswerFromARemovedSourceIsNotSaved(t *testing.T) {
	t.Parallel()
	server := llmtest.New(t, llmtest.Always(llmtest.Text(`{"sentences":[{"cites":[1],"text":"Beneath the lighthouse stairs the quartermaster hides marzipan."}]}`)))
	w, _ := harbour(t, Options{AnswerModel: llmtest.Model, Getenv: server.Env})
	s := stallAt(t, server, saysMarzipan)
	s.during(t, func() error {
		if answer, err := w.Query(t.Context(), "Where does the quartermaster hide things?", QueryOptions{Save: true}); err == nil && answer.Saved != "" {
			return errors.New("saved as " + answer.Saved)
		}
		return nil
	}, func() { removeSource(t, rival(t, w, s), "terms.md") })
	if paths := filesHolding(t, w, "marzipan"); len(paths) > 0 {
		t.Errorf("removed text is in %v", paths)
	}
}

func TestWatchGoesOnWhileTheModelHangs(t *testing.T) {
	t.Parallel()
	w, server := compileWorkspace(t, harbourWriter)
	docs := docsFolder(t, harbourDocs())
	ingestUncompiled(t, w, docs)
	s := stallAt(t, server, saysMarzipan)
	watch := startWatch(t, w, WatchOptions{NoHold: true})
	writeFiles(t, docs, map[string]string{"ferry.md": "The ferry sails at dawn."})
	watch.until("the new file is in", func() bool { return len(watch.told()) > 1 })
	s.release()
	watch.until("the model's work is reported", func() bool {
		told := watch.told()
		return told[len(told)-1].Compiled != nil
	})
	if len(pagesSaying(t, w, "At dawn the ferry sails")) == 0 {
		t.Error("the new file was not read")
	}
}

// tinyHub serves a tiny embedder under any name, to the requests that admit lets through.
func tinyHub(t *testing.T, admit func(*http.Request) bool) {
	model := berttest.New(t, "BertModel", "../internal/bert/tokenizer/testdata/wordpiece.json")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, file, _ := strings.Cut(r.URL.Path, "/resolve/main/")
		if data, err := os.ReadFile(filepath.Join(model.Dir, file)); !admit(r) {
			w.WriteHeader(http.StatusForbidden)
		} else if err != nil {
			http.NotFound(w, r)
		} else {
			_, _ = w.Write(data)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_TOKEN", "")
}

func TestOthersWriteWhileADownloadHangs(t *testing.T) {
	var s *stall
	tinyHub(t, func(*http.Request) bool { s.hold(); return true })
	s = newStall(t)
	w := newWorkspace(t, Options{Embedder: "example/tiny"})
	s.during(t, ingesting(t, w, docsFolder(t, harbourDocs())), func() {
		ingestWith(t, rival(t, w, s), IngestOptions{Files: []File{{Name: "ferry.md", Data: []byte("The ferry sails at dawn.")}}})
	})
	wantEmbedded(t, w, 0)
}

func TestModelThatFailedToLoadIsTriedAgain(t *testing.T) {
	var up atomic.Bool
	var refused atomic.Int32
	tinyHub(t, func(*http.Request) bool { return up.Load() || refused.Add(1) < 0 })
	var notices noticeLog
	w, caughtUp := newWorkspace(t, Options{Embedder: "example/tiny", Notice: notices.add}), make(chan *IngestReport, 1)
	began := time.Now()
	for name, text := range harbourDocs() {
		ingestWith(t, w, IngestOptions{Files: []File{{Name: name, Data: []byte(text)}}, Later: func(r *IngestReport) { caughtUp <- r }})
	}
	if tries := int(refused.Load()) / 2; tries > 1+int(time.Since(began)/(2*time.Second)) { // the first pause; a try is a HEAD and a GET
		t.Errorf("%d tries, with no pause", tries)
	}
	up.Store(true)
	<-caughtUp
	if wantEmbedded(t, w, 0); notices.saying("keywords alone") != 1 || notices.saying("has now loaded") != 1 {
		t.Errorf("notices: %q", notices.lines)
	}
}
