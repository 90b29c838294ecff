package llm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// ParseTimeout reads a time such as "90s" or "5m". A bare number is seconds.
func ParseTimeout(text string) (time.Duration, error) {
	written := strings.TrimSpace(text)
	if strings.Trim(written, "0123456789.") == "" {
		written += "s"
	}
	timeout, err := time.ParseDuration(written)
	if err != nil || timeout <= 0 {
		return 0, fmt.Errorf("the timeout %q is not a time above zero, such as 90s or 5m", text)
	}
	return timeout, nil
}

// Within limits the whole of a piece of work with the client, whatever calls, retries and pauses it takes.
func (c *Client) Within(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := work(limited)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return c.late(ErrUnavailable, limit)
	}
	return err
}

func (c *Client) late(kind error, limit time.Duration) error {
	precision := time.Millisecond
	if limit > 10*time.Second {
		precision = time.Second
	}
	return failure(kind, "%s gave no reply within %s; allow more time with --timeout, IBID_TIMEOUT or `timeout` in ibid.toml, or use a smaller model",
		c.endpoint.Host(), limit.Round(precision))
}
