package models

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/ibid-wiki/ibid/internal/bert"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/memo"
	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// Gate returns the workspace's gate with no second judge. Its judge is loaded when a statement needs one.
func (set *Set) Gate() gate.Gate {
	if set.Settings.Judge == files.Off {
		return gate.Gate{}
	}
	return gate.Gate{JudgeOf: set.judgeOf}
}

// ForArticles returns a gate of the workspace's with the judge that reads articles.
func (set *Set) ForArticles(g gate.Gate) gate.Gate {
	if g.JudgeOf == nil || set.Settings.JudgeNamed {
		return g
	}
	g.JudgeOf = func(ctx context.Context, text string) *gate.Judge {
		if gate.InEnglish(text) {
			if judge := set.judgeIn(ctx, &set.loaded.articleJudge, settings.ArticleJudge, "going on with the smaller judge, which refuses more true sentences", text); judge != nil {
				return judge
			}
		}
		return set.judgeOf(ctx, text)
	}
	return g
}

// judgeSlot is a judge that is loaded when first needed.
type judgeSlot struct {
	localModel
	prepare sync.Once
	judge   *gate.Judge // nil if the model is no judge
}

// judgeOf returns the judge that reads a text, or nil if there is none to be had for now.
func (set *Set) judgeOf(ctx context.Context, text string) *gate.Judge {
	name, slot := set.Settings.Judge, &set.loaded.judge
	if name == settings.DefaultJudge && !gate.InEnglish(text) {
		name, slot = settings.MultilingualJudge, &set.loaded.multilingualJudge
	}
	return set.judgeIn(ctx, slot, name, "going on without the judge", text)
}

// judgeIn loads a judge, and returns it if it reads a text. without says how work goes on if it cannot be had.
func (set *Set) judgeIn(ctx context.Context, slot *judgeSlot, name, without, text string) *gate.Judge {
	model := set.load(ctx, &slot.localModel, name, without)
	if model == nil || model.Known(text) < readableShare {
		return nil
	}
	slot.prepare.Do(func() {
		root, folder := set.Root, ".ibid/scores/"
		if set.Scores != nil {
			root, folder = set.Scores, ""
		}
		scores := &memo.File{Root: root, Name: folder + settings.FolderFor(name), Width: len(model.Labels()), Model: model.Classify}
		var err error
		if slot.judge, err = gate.NewJudge(name, cachedClassifier{model, scores}); err != nil {
			set.Notice("%v; going on without the judge", err)
		}
	})
	return slot.judge
}

// cachedClassifier is a classifier that reads each pair once.
type cachedClassifier struct {
	*bert.Model
	scores *memo.File
}

func (r cachedClassifier) Classify(ctx context.Context, pairs [][2]string) ([][]float32, error) {
	return r.scores.Get(ctx, pairs)
}

// gateAsking is the gate for someone who waits. Its second judge is a chat model, unless client is nil.
// Each call may take as long as limit says, and its cost is added to usage. If one fails, warn is told and the work goes on.
func (set *Set) gateAsking(client *llm.Client, limit func() time.Duration, usage *llm.Usage, warn func(string)) gate.Gate {
	g := set.Gate()
	if client == nil {
		return g
	}
	chat := &gate.Chat{Model: client.Endpoint().Model, Context: set.KnownLimits(client).Context, Warn: warn}
	chat.Call = func(ctx context.Context, request llm.Request, into any) error {
		err := client.Within(ctx, limit(), func(ctx context.Context) error {
			spent, err := client.JSON(ctx, request, into)
			usage.Add(spent)
			return err
		})
		// A model that is late or unavailable costs one timeout, and no more.
		if ctx.Err() == nil && (errors.Is(err, llm.ErrFatal) || errors.Is(err, llm.ErrUnavailable)) {
			chat.GiveUp(err.Error())
		}
		return ctx.Err()
	}
	return g.With(chat)
}

// FullGate is gateAsking with the model for answers, if one is named and trusted.
func (set *Set) FullGate(ctx context.Context, usage *llm.Usage) (_ gate.Gate, err error) {
	var client *llm.Client
	if set.Settings.AnswerModel != files.Off {
		client, err = set.OptionalClient(ctx, set.Settings.AnswerModel)
		set.Limits(ctx, client) // for the gate to know
	}
	return set.gateAsking(client, set.Timeout, usage, func(message string) { set.Notice("%s", message) }), err
}
