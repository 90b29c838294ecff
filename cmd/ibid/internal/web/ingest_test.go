package web

import (
	"strings"
	"testing"
	"time"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki"
)

func TestUploadsOutlastAFailingModel(t *testing.T) {
	for says, c := range map[string]struct {
		reply   llmtest.Reply
		timeout time.Duration
	}{
		"has not finished": {llmtest.Hang(), 200 * time.Millisecond},
		"refused access":   {llmtest.WrongKey(""), time.Minute},
	} {
		server, dir := llmtest.New(t, llmtest.Always(c.reply)), t.TempDir()
		must(wiki.Init(dir))
		w := must(wiki.Open(dir, wiki.Options{Embedder: "none", Model: llmtest.Model, Getenv: server.Env, Timeout: c.timeout}))
		t.Cleanup(func() { w.Close() })
		s := site{t, w, Handler(t.Context(), w, Config{MaxUpload: 1 << 20})}
		if reply := s.upload("/part/ingest", textFile("a.md", "The Orkney depot opens at 6 am.")).Body.String(); !strings.Contains(reply, says) {
			t.Errorf("the upload does not say %q: %s", says, reply)
		}
		if reply := s.upload("/part/ingest", textFile("b.md", "The ferry sails at dawn.")).Body.String(); !strings.Contains(reply, "Added 1 source") {
			t.Errorf("the next upload gave %s", reply)
		}
	}
}
