package llm

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// DefaultContext is assumed of a model about which nothing is known.
	DefaultContext = 4096

	// usualReply is assumed of a hosted model that states no limit, as its host may refuse a higher one.
	usualReply = 4096
	// longestReply leaves room for thoughts, which are asked for on top of a reply.
	longestReply = 32_000

	probeTimeout = 3 * time.Second
)

// Limits are the sizes that a model takes, in tokens.
type Limits struct {
	Context int // a prompt and its reply together
	Reply   int // one reply; never more than half of Context
}

// foundLimits holds what a client's one probe has found.
type foundLimits struct {
	probing sync.Mutex
	stated  atomic.Pointer[Limits] // nil before the probe; a field is 0 if the server did not say
}

// Limits returns what the server says of the model, else what is known by its name, else DefaultContext.
// The first call asks the server, for a few seconds at most. It sends no text, and a failure is silent.
// If Ollama takes longer than that to load the model, calls after the loading have its answer.
func (c *Client) Limits(ctx context.Context) Limits {
	c.limits.probing.Lock()
	defer c.limits.probing.Unlock()
	if c.limits.stated.Load() == nil {
		limited, cancel := context.WithTimeout(ctx, min(probeTimeout, c.opt.Timeout))
		defer cancel()
		if stated := c.probe(limited); ctx.Err() == nil {
			c.limits.stated.CompareAndSwap(nil, &stated)
		}
	}
	return c.KnownLimits(0)
}

// KnownLimits is Limits without asking. A context above 0 replaces the model's own. c may be nil.
func (c *Client) KnownLimits(context int) Limits {
	var known Limits
	if c != nil {
		known = c.endpoint.limitsByName()
		if stated := c.limits.stated.Load(); stated != nil {
			known = Limits{cmp.Or(stated.Context, known.Context), cmp.Or(stated.Reply, known.Reply)}
		}
		if c.endpoint.selfHosted() && !c.endpoint.ollamaCloud() {
			known.Reply = cmp.Or(known.Reply, longestReply)
		}
	}
	context = cmp.Or(max(context, 0), known.Context, DefaultContext)
	return Limits{Context: context, Reply: min(cmp.Or(known.Reply, usualReply), context/2, longestReply)}
}

// families are tried in order. Each has the least that its members take, so that a new member is not overrated.
var families = []struct {
	name string // a pattern for the start of the name
	Limits
}{
	{`gpt-3\.5|gpt-35`, Limits{16_385, 4096}},
	{`gpt-4-(turbo|1106|0125)|gpt-4o-2024-05`, Limits{128_000, 4096}},
	{`gpt-4($|-)`, Limits{8192, 4096}},
	{`gpt-4\.1`, Limits{1_000_000, 32_768}},
	{`(chat)?gpt-4|gpt-[5-9].*-chat|o1-(mini|preview)`, Limits{128_000, 16_384}},
	{`gpt-[5-9]`, Limits{272_000, 128_000}}, // of 400,000, the most that a prompt may have
	{`o[134]($|-)`, Limits{200_000, 100_000}},
	{`claude-3[-.][57]`, Limits{200_000, 8192}},
	{`claude-3`, Limits{200_000, 4096}},
	{`claude-`, Limits{200_000, 32_000}},
	{`gemini-(1\.5|2\.0)`, Limits{1_000_000, 8192}},
	{`gemini-([2-9]|(flash|pro).*-latest)`, Limits{1_000_000, 65_536}},
	{`deepseek-(chat|reasoner|flash|pro|v[3-9])`, Limits{64_000, 8192}},
}

// limitsByName knows the hosted families. On a server of one's own, such a name may stand for any model.
func (e Endpoint) limitsByName() Limits {
	if e.selfHosted() {
		return Limits{}
	}
	for _, family := range families {
		// A gateway puts the maker first, as in "openai/gpt-5", and so does a fine-tuned model: "ft:gpt-4o:…".
		if regexp.MustCompile(`(^|[/:.])(` + family.name + `)`).MatchString(strings.ToLower(e.Model)) {
			return family.Limits
		}
	}
	return Limits{}
}
