package llmtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// PauseBefore has a streamed reply stop short of a text until resume is closed, or the client gives up.
func PauseBefore(text string, resume <-chan struct{}, r Reply) Reply {
	r.pauseBefore, r.resume = text, resume
	return r
}

// BreakBefore has the connection drop when a streamed reply reaches a text.
func BreakBefore(text string, r Reply) Reply {
	r.pauseBefore, r.breaks = text, true
	return r
}

// Unstreamed is a reply sent in one piece, though a stream was asked for.
func Unstreamed(r Reply) Reply {
	r.unstreamed = true
	return r
}

// WithoutStreams is a server that refuses to stream, and otherwise answers as next does.
func WithoutStreams(next Handler) Handler {
	return func(r Request) Reply {
		if r.Stream {
			return Error(http.StatusBadRequest, "invalid_request_error", "Unsupported value.")
		}
		return next(r)
	}
}

// stream sends a completion as events of a few characters each.
func stream(w http.ResponseWriter, call *http.Request, req Request, r Reply) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(text string) {
		for piece := range slices.Chunk([]rune(text), 7) {
			fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s}}]}\n\n", marshal(string(piece)))
		}
		_ = http.NewResponseController(w).Flush() // the client may have left
	}
	rest := r.Content
	if at := strings.Index(rest, r.pauseBefore); r.pauseBefore != "" && at >= 0 {
		if send(rest[:at]); r.breaks {
			panic(http.ErrAbortHandler)
		}
		select {
		case <-r.resume:
			rest = rest[at:]
		case <-call.Context().Done():
			return
		}
	}
	send(rest)
	fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{},\"finish_reason\":%q}]}\n\n", cmp.Or(r.FinishReason, "stop"))
	fmt.Fprintf(w, "data: {\"choices\":[],\"usage\":%s}\n\ndata: [DONE]\n\n", marshal(usage(req, r)))
}
