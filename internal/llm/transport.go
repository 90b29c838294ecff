package llm

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	openai "github.com/sashabaranov/go-openai"
)

const maxReplyBytes = 64 << 20

// httpClient follows a redirect only within one server and only if it keeps the
// request whole. Elsewhere, key and text would reach a host that the user never named.
var httpClient = &http.Client{
	CheckRedirect: func(next *http.Request, via []*http.Request) error {
		first := via[0]
		if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(via) > 3 {
			return http.ErrUseLastResponse
		}
		return nil
	},
}

// transport lies under go-openai and sees what it hides: Retry-After, and
// errors sent with status 200. Its errors are of type *fault.
type transport struct {
	// go-openai omits a zero temperature, and servers then use their own default.
	zeroTemperature bool
	// extra, if set, is filled from a response that is a result.
	extra *extraFields
	// watcher, if set, is shown a reply that the server streams.
	watcher   *watcher
	streaming streaming

	endpoint Endpoint
}

func (c *Client) api(t transport) *openai.Client {
	config := openai.DefaultConfig(c.endpoint.secret())
	config.BaseURL = c.endpoint.BaseURL
	t.endpoint = c.endpoint
	config.HTTPClient = t
	return openai.NewClientWithConfig(config)
}

func (t transport) Do(req *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	if t.zeroTemperature {
		body = bytes.Replace(body, []byte("{"), []byte(`{"temperature":0,`), 1)
	}
	if t.watcher != nil {
		body = bytes.Replace(body, []byte(noStream.fields()), []byte(t.streaming.fields()), 1)
	}
	var connected atomic.Bool
	ctx := httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	out, err := http.NewRequestWithContext(ctx, req.Method, req.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	out.Header = req.Header
	if e := t.endpoint; e.apiVersion != "" {
		out.URL.RawQuery = url.Values{"api-version": {e.apiVersion}}.Encode()
		if e.key != nil {
			out.Header.Set("Api-Key", e.secret()) // Azure's dated API reads a key only here
		}
	}

	resp, err := httpClient.Do(out)
	if err != nil {
		return nil, connectionFault(err, connected.Load())
	}
	defer resp.Body.Close()
	reply, err := t.read(resp)
	if err != nil {
		return nil, err
	}
	if f := replyFault(resp, reply); f != nil {
		return nil, f
	}
	switch reply = bytes.TrimSpace(reply); {
	case len(reply) == 0: // a busy server sends blank lines to hold the connection, then gives up
		return nil, &fault{kind: failing, message: "an empty response"}
	case reply[0] != '{':
		return nil, &fault{kind: notAnAPI, message: "the response is not a JSON object"}
	case !json.Valid(reply):
		return nil, &fault{kind: failing, message: "a damaged response"}
	}
	if t.extra != nil {
		_ = json.Unmarshal(reply, t.extra) // a field of another type stays empty
	}
	read := *resp
	read.Body = io.NopCloser(bytes.NewReader(reply))
	return &read, nil
}

func (t transport) read(resp *http.Response) ([]byte, error) {
	if t.watcher != nil && resp.StatusCode == http.StatusOK && strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream") {
		return t.watcher.gather(resp)
	}
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
	if err != nil {
		return nil, connectionFault(err, true)
	}
	return reply, nil
}
