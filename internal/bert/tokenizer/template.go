package tokenizer

import (
	"errors"
	"fmt"
)

// template lays out control tokens and texts, as in "[CLS] A [SEP] B [SEP]".
type template []part

// part is a control token's id, or textA or textB.
type part struct{ id, segment int32 }

const (
	textA = -1
	textB = -2
)

// maxControls is the most control tokens that an input has, and so the lowest limit that it can keep to.
const maxControls = 8

func (t template) controls() int {
	n := 0
	for _, p := range t {
		if p.id >= 0 {
			n++
		}
	}
	return n
}

func (t template) fill(a, b []int32) Input {
	var in Input
	for _, p := range t {
		switch p.id {
		case textA:
			in.IDs = append(in.IDs, a...)
		case textB:
			in.IDs = append(in.IDs, b...)
		default:
			in.IDs = append(in.IDs, p.id)
		}
		for len(in.Segments) < len(in.IDs) {
			in.Segments = append(in.Segments, p.segment)
		}
	}
	return in
}

type postProcessor struct {
	Type     string         `json:"type"`
	Single   []templateItem `json:"single"`
	Pair     []templateItem `json:"pair"`
	Controls map[string]struct {
		IDs []int32 `json:"ids"`
	} `json:"special_tokens"`
}

// templateItem has one key, "SpecialToken" or "Sequence".
type templateItem map[string]struct {
	Name    string `json:"id"`
	Segment uint8  `json:"type_id"`
}

func (p postProcessor) templates() (single, pair template, err error) {
	if p.Type != "TemplateProcessing" {
		return nil, nil, fmt.Errorf("%w: the post-processor %q", errors.ErrUnsupported, p.Type)
	}
	if single, err = p.template(p.Single, 1); err != nil {
		return nil, nil, err
	}
	pair, err = p.template(p.Pair, 2)
	return single, pair, err
}

func (p postProcessor) template(items []templateItem, texts int) (template, error) {
	var t template
	next := int32(textA)
	for _, item := range items {
		if text, ok := item["Sequence"]; ok {
			t = append(t, part{next, int32(text.Segment)})
			next = textB
			continue
		}
		control := item["SpecialToken"]
		ids := p.Controls[control.Name].IDs
		if len(ids) != 1 || ids[0] < 0 {
			return nil, fmt.Errorf("the control token %q has no id", control.Name)
		}
		t = append(t, part{ids[0], int32(control.Segment)})
	}
	if t.controls() == 0 || t.controls() > maxControls || len(t)-t.controls() != texts {
		return nil, errors.New("the post-processor's template is damaged")
	}
	return t, nil
}
