package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestRemoteScripts(t *testing.T) {
	pages := http.NewServeMux()
	pages.HandleFunc("/tides.txt", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "High tide is at noon.\n") })
	server := httptest.NewServer(pages)
	t.Cleanup(server.Close)
	scripts(t, "testdata/remote", func(env *testscript.Env) error {
		env.Setenv("SITE", server.URL)
		return nil
	})
}
