package agent

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	longestLine = mcp.DefaultMaxLineLength
	// lastAnswers is how long the calls under way have to finish once the input has ended.
	lastAnswers = 3 * time.Second
)

// Lines is MCP's transport for standard input and output. The SDK's own ends
// the session at a line that it cannot read; this one answers with an error and goes on.
func Lines(in io.Reader, out io.Writer) mcp.Transport {
	return &lines{in: bufio.NewReader(in), out: &sharedWriter{Writer: out}}
}

type lines struct {
	mcp.Connection // the SDK's, which is given only whole JSON values
	in             *bufio.Reader
	out            *sharedWriter
	unanswered     atomic.Int64
}

func (l *lines) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	valid, sink := io.Pipe()
	l.Connection, err = (&mcp.IOTransport{Reader: valid, Writer: l.out, MaxLineLength: -1}).Connect(ctx)
	go func() { sink.CloseWithError(inputEnd{l.filterLines(sink)}) }()
	return l, err
}

// inputEnd is why there is no more to read.
type inputEnd struct{ error }

// filterLines passes on the lines that may be messages, and refuses the others.
func (l *lines) filterLines(sink io.Writer) error {
	for {
		line, ended := l.readLine()
		var err error
		switch message := bytes.TrimSpace(line); {
		case len(line) > longestLine:
			err = l.refuse(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the line is longer than %d MB; send less at once", longestLine>>20))
		case len(message) == 0:
		case !json.Valid(message):
			err = l.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON; send each message as one line")
		default:
			if _, invalid := jsonrpc.DecodeMessage(message); invalid != nil && message[0] != '[' {
				err = l.refuse(message, jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message: "+invalid.Error())
			} else {
				_, err = sink.Write(append(message, '\n'))
			}
		}
		if err = cmp.Or(err, ended); err != nil {
			return err
		}
	}
}

// readLine returns the next line. Of one that is too long, it keeps only enough to tell.
func (l *lines) readLine() (line []byte, err error) {
	for {
		part, err := l.in.ReadSlice('\n')
		if len(line) <= longestLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// refuse answers a message with an error, under its id if that can be read and otherwise under null.
func (l *lines) refuse(message []byte, code int64, reason string) error {
	var sent struct{ ID any }
	_ = json.Unmarshal(message, &sent)
	id, _ := jsonrpc.MakeID(sent.ID)
	return json.NewEncoder(l.out).Encode(struct {
		Version string        `json:"jsonrpc"`
		ID      any           `json:"id"`
		Error   jsonrpc.Error `json:"error"`
	}{"2.0", id.Raw(), jsonrpc.Error{Code: code, Message: reason}})
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := l.Connection.Read(ctx)
		var end inputEnd
		switch {
		case err == nil:
			if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
				l.unanswered.Add(1)
			}
			return message, nil
		case errors.As(err, &end):
			for began := time.Now(); l.unanswered.Load() > 0 && time.Since(began) < lastAnswers && ctx.Err() == nil; {
				time.Sleep(5 * time.Millisecond)
			}
			return nil, end.error
		case ctx.Err() != nil, errors.Is(err, io.EOF), errors.Is(err, io.ErrClosedPipe):
			return nil, err
		}
		if err := l.refuse(nil, jsonrpc.CodeInvalidRequest, "the line is not a batch of JSON-RPC 2.0 messages: "+err.Error()); err != nil {
			return nil, err
		}
	}
}

func (l *lines) Write(ctx context.Context, message jsonrpc.Message) error {
	if _, ok := message.(*jsonrpc.Response); ok {
		defer l.unanswered.Add(-1)
	}
	return l.Connection.Write(ctx, message)
}

// sharedWriter keeps each write whole. Closing it leaves the output open.
type sharedWriter struct {
	io.Writer
	mutex sync.Mutex
}

func (w *sharedWriter) Write(p []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.Writer.Write(p)
}

func (*sharedWriter) Close() error { return nil }
