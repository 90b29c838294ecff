package writing

import (
	"encoding/json"
	"fmt"
	"strings"
)

// schemaNode is the part of JSON Schema that strict servers accept. Properties
// keep their order, as servers write them in it: a model cites before it states.
type schemaNode struct {
	Type       string          `json:"type"`
	Properties json.RawMessage `json:"properties,omitempty"`
	Required   []string        `json:"required,omitempty"`
	Additional *bool           `json:"additionalProperties,omitempty"`
	Items      *schemaNode     `json:"items,omitempty"`
	MinItems   int             `json:"minItems,omitempty"`
	MaxItems   int             `json:"maxItems,omitempty"`
	MaxLength  int             `json:"maxLength,omitempty"`
	Minimum    int             `json:"minimum,omitempty"`
	Maximum    int             `json:"maximum,omitempty"`
	Enum       []string        `json:"enum,omitempty"`
}

type property struct {
	name string
	schemaNode
}

func (n schemaNode) encode() json.RawMessage {
	data, _ := json.Marshal(n) // it holds nothing that can fail
	return data
}

func objectOf(properties ...property) schemaNode {
	node := schemaNode{Type: "object", Additional: new(bool)}
	var members []string
	for _, p := range properties {
		node.Required, members = append(node.Required, p.name), append(members, fmt.Sprintf("%q:%s", p.name, p.encode()))
	}
	node.Properties = json.RawMessage("{" + strings.Join(members, ",") + "}")
	return node
}

func listOf(item schemaNode, least, most int) schemaNode {
	return schemaNode{Type: "array", Items: &item, MinItems: least, MaxItems: most}
}

func stringOf(length int) schemaNode { return schemaNode{Type: "string", MaxLength: length} }

func numberUpTo(n int) schemaNode { return schemaNode{Type: "integer", Minimum: 1, Maximum: n} }
