package writing

import (
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/text/fold"
	"github.com/ibid-wiki/ibid/provenance"
)

// Room is how much a writer is given at once, in tokens.
type Room struct {
	// Evidence is the source text and the sections of one call, Guidance its part of SCHEMA.md, and Reply what it may write.
	Evidence, Guidance, Reply int
	// Brief asks for the instructions of a small model, whatever the room.
	Brief bool
}

// AgentRoom fits in a tool's result.
var AgentRoom = Room{Evidence: 9000, Guidance: 1000, Reply: 6000}

// RoomIn shares out a model's context. Models attend less well to very long prompts, so the shares stop growing.
func RoomIn(limits llm.Limits) Room {
	return Room{Evidence: min(limits.Context*3/10, 40_000), Guidance: min(limits.Context/25, 2000), Reply: min(limits.Context/4, limits.Reply, 12_000)}
}

// small reports whether there is room only for brief instructions.
func (r Room) small() bool { return r.Brief || r.Evidence < 3000 }

func (r Room) halved() Room {
	r.Evidence /= 2
	return r
}

// tokens estimates a text on the high side: small models spend more on Chinese than others do.
func tokens(text string) int {
	wide := 0
	for _, r := range text {
		if fold.IsCJK(r) {
			wide++
		}
	}
	return llm.EstimateTokens(text) + wide*3/5
}

// sentenceTokens is what a claim takes up in a prompt, with its number.
func sentenceTokens(claim provenance.Claim) int { return tokens(claim.Text()) + 4 }

func claimTokens(claims []provenance.Claim) (n int) {
	for _, claim := range claims {
		n += sentenceTokens(claim)
	}
	return n
}

func promptTokens(r llm.Request) int { return tokens(r.System) + tokens(r.User) + 20 }
