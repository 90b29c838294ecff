package web

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"
)

// tour runs inside the page, as a reader would, and posts what went wrong, or "done".
const tour = `
addEventListener("load", async () => {
  const faults = [];
  addEventListener("error", (event) => faults.push(event.message));
  addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
  const until = async (selector) => {
    fetch("/waiting", { method: "POST", body: selector });
    while (!one(selector)) await new Promise((wake) => setTimeout(wake, 20));
    return one(selector);
  };
  const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const words = (nodes) => nodes.map((node) => node.textContent).join("").replace(/[^\p{L}\p{N}]/gu, "");

  await until(".backlinks a");
  const mark = all("main .cite").at(-1);
  mark.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
  const quoted = words([await until(".tip:not([hidden])")]);
  mark.click();
  const shown = (await until(".pane mark")).getBoundingClientRect();
  if (!quoted.includes(words(all(".pane mark")))) faults.push("the mark is not the quote: " + quoted);
  if (shown.top < 0 || shown.bottom > innerHeight || shown.left < one("main").getBoundingClientRect().right) faults.push("the mark is not in view beside the page");
  press("c");
  await until(".rests:not([hidden]) .links a");
  press("Escape");
  press("Escape");
  await until(".pane[hidden]");

  press("/");
  const box = await until("dialog[open] input");
  box.value = "kess";
  box.dispatchEvent(new Event("input"));
  await until('.found [aria-selected=true][href*="kessock"]');
  fetch("/outcome", { method: "POST", body: faults.join("; ") || "done" });
});`

func TestInABrowser(t *testing.T) {
	var browser string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			browser = path
		}
	}
	if browser == "" || testing.Short() {
		t.Skip("it needs Chromium, and a few seconds")
	}
	s, outcome := newSite(t, Config{}, book(120)), make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/waiting":
			t.Logf("waiting for %s", must(io.ReadAll(r.Body)))
		case "/outcome":
			outcome <- string(must(io.ReadAll(r.Body)))
		case "/assets/work.js": // the page's policy admits only its own scripts, so the tour joins the last of them
			out.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(out, s.send("GET "+r.URL.Path, nil).Body.String()+tour)
		default:
			s.ServeHTTP(out, r)
		}
	}))
	defer server.Close()

	profile := must(os.MkdirTemp("", "ibid-browser"))
	defer os.RemoveAll(profile) // not t.TempDir, which fails if the browser is slow to let go
	flags := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--window-size=1280,800", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium does not start as root without it
	}
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	chromium := exec.CommandContext(ctx, browser, append(flags, server.URL+served.Page(must(s.w.Page("Ørsted")).Path))...)
	chromium.Cancel, chromium.WaitDelay = func() error { return chromium.Process.Signal(os.Interrupt) }, 5*time.Second
	ended := make(chan error, 1)
	go func() { ended <- chromium.Run() }()
	defer stop()
	select {
	case got := <-outcome:
		stop()
		if <-ended; got != "done" {
			t.Error(got)
		}
	case err := <-ended:
		t.Errorf("the browser ended before the tour did: %v", err)
	}
}
