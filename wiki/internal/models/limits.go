package models

import (
	"context"
	"sync"
	"time"

	"github.com/ibid-wiki/ibid/internal/llm"
)

// limitsLast is how long a server's word is relied on. A long-lived ibid can outlast a restart of the server.
const limitsLast = 10 * time.Minute

// probed holds the clients that have asked for their limits, by address and model, as each question makes a new client.
type probed struct {
	mutex   sync.Mutex
	clients map[[2]string]probedClient
}

type probedClient struct {
	*llm.Client
	since time.Time
}

// standIn returns the client that asks on behalf of this one. If there is none, this one becomes it when enlist is true.
func (p *probed) standIn(client *llm.Client, enlist bool) *llm.Client {
	if client == nil {
		return nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := [2]string{client.Endpoint().BaseURL, client.Endpoint().Model}
	if earlier, ok := p.clients[key]; ok && (!enlist || time.Since(earlier.since) < limitsLast) {
		return earlier.Client
	}
	if enlist {
		if p.clients == nil {
			p.clients = map[[2]string]probedClient{}
		}
		p.clients[key] = probedClient{client, time.Now()}
	}
	return client
}

// Limits returns the sizes that a chat model takes. Unless context_tokens is set it asks the
// server, so the client must be one that is trusted: from Client or OptionalClient.
func (set *Set) Limits(ctx context.Context, client *llm.Client) llm.Limits {
	if client == nil || set.Settings.ContextTokens > 0 {
		return set.KnownLimits(client)
	}
	return set.probed.standIn(client, true).Limits(ctx)
}

// KnownLimits is Limits from the settings, the model's name and what was found earlier. It sends nothing, and client may be nil.
func (set *Set) KnownLimits(client *llm.Client) llm.Limits {
	return set.probed.standIn(client, false).KnownLimits(set.Settings.ContextTokens)
}
