package article

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	goparser "go/parser"
	"go/token"
	"math/big"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// workOut puts the value of each {= expression} of a wording in its place, and marks it. The error is a reason to refuse the sentence.
func (s *Sentence) workOut() error {
	for {
		found := expression().FindStringSubmatchIndex(s.Wording)
		if found == nil {
			return nil
		}
		formula := strings.TrimSpace(s.Wording[found[2]:found[3]])
		result, err := evaluate(formula, s.Claims)
		if err != nil {
			return err
		}
		before, value := s.Wording[:found[0]], result.numeral()
		s.Marks = append(s.Marks, journal.Mark{Kind: journal.Worked, Text: value, Skip: strings.Count(before, value), Target: formula})
		s.Wording, s.Kind = before+value+s.Wording[found[1]:], journal.Inferred
	}
}

// workingOf spells out each worked figure as a sentence of evidence, or says why it cannot be had from the claims.
func workingOf(marks []journal.Mark, claims []provenance.Claim) (working []string, flaw string) {
	for _, m := range marks {
		if m.Kind == journal.Worked {
			result, err := evaluate(m.Target, claims)
			if err != nil {
				return nil, err.Error()
			}
			working = append(working, "Worked out: "+result.words+" is "+result.String()+".")
		}
	}
	return working, ""
}

// quantity is a value, its unit as provenance.Figure has it, and in words how it was reached.
type quantity struct {
	value *big.Rat
	unit  string
	kind  provenance.FigureKind
	words string
	// sign is what the source puts before an amount, such as "$".
	sign string
}

// numeral has at most two decimals.
func (q quantity) numeral() string {
	whole, part, _ := strings.Cut(new(big.Rat).Abs(q.value).FloatString(2), ".")
	if n, ok := new(big.Int).SetString(whole, 10); ok && n.IsInt64() && q.kind != provenance.Date {
		whole = display.Number(int(n.Int64()))
	}
	if q.kind != provenance.Amount || part == "00" {
		part = strings.TrimRight(part, "0")
	}
	if q.value.Sign() < 0 {
		whole = "-" + whole
	}
	return strings.TrimSuffix(whole+"."+part, ".")
}

func (q quantity) String() string {
	unit, per, rate := strings.Cut(q.unit, "/")
	if q.kind == provenance.Duration && unit != "" {
		unit += "s"
	}
	text := strings.TrimSpace(q.numeral() + " " + unit)
	if q.sign != "" && q.kind == provenance.Amount {
		text = q.sign + q.numeral()
	}
	if rate {
		text += " per " + per
	}
	return text
}

// evaluate works out a sum, difference, product or quotient. Each number in it must be a figure of the claims, and uses that figure up.
func evaluate(formula string, claims []provenance.Claim) (quantity, error) {
	tree, err := goparser.ParseExpr(strings.NewReplacer("×", "*", "÷", "/", "−", "-", ",", "", "$", "", "£", "", "€", "", "%", "").Replace(formula))
	if _, binary := ast.Unparen(tree).(*ast.BinaryExpr); err != nil || !binary {
		return quantity{}, errFormula
	}
	var figures []provenance.Figure
	for _, claim := range claims {
		figures = append(figures, provenance.Figures(claim.Text())...)
	}
	return reckon(tree, &figures)
}

var errFormula = errors.New("has an expression that is not two or more cited figures joined by +, -, * or /")

func reckon(node ast.Expr, unused *[]provenance.Figure) (quantity, error) {
	switch node := ast.Unparen(node).(type) {
	case *ast.BasicLit:
		at := slices.IndexFunc(*unused, func(f provenance.Figure) bool { return sameNumber(f.Value, node.Value) })
		if at < 0 {
			return quantity{}, fmt.Errorf("works with %s, which is not a figure of the cited sentences, or is used twice", node.Value)
		}
		f := (*unused)[at]
		*unused = slices.Delete(*unused, at, at+1)
		value, _ := new(big.Rat).SetString(f.Value)
		return quantity{value, f.Unit, f.Kind, f.Text, f.Text[:max(0, strings.IndexAny(f.Text, "0123456789"))]}, nil
	case *ast.BinaryExpr:
		a, err := reckon(node.X, unused)
		if err != nil {
			return a, err
		}
		b, err := reckon(node.Y, unused)
		if err != nil {
			return b, err
		}
		return combine(a, node.Op, b)
	}
	return quantity{}, errFormula
}

func sameNumber(a, b string) bool {
	decimal := func(text string) string {
		if strings.Contains(text, ".") {
			return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		return text
	}
	return strings.Trim(b, "0123456789.") == "" && decimal(a) == decimal(b)
}

func combine(a quantity, op token.Token, b quantity) (quantity, error) {
	out := quantity{value: new(big.Rat), unit: a.unit, kind: a.kind, sign: cmp.Or(a.sign, b.sign)}
	if a.unit == "" || a.unit == "%" || b.kind == provenance.Amount && op == token.MUL {
		if b.unit != "" && b.unit != "%" || a.unit == "" && op != token.MUL {
			out.unit, out.kind = b.unit, b.kind
		}
	}
	switch op {
	case token.ADD, token.SUB:
		ours, _, _ := strings.Cut(a.unit, "/")
		theirs, _, _ := strings.Cut(b.unit, "/")
		if ours != theirs && ours != "" && theirs != "" || a.unit != b.unit && strings.Contains(a.unit, "/") && strings.Contains(b.unit, "/") {
			return out, fmt.Errorf("joins %q and %q, which are in different units", a.words, b.words)
		}
		if out.value, out.words = out.value.Add(a.value, b.value), a.words+" plus "+b.words; op == token.SUB {
			out.value, out.words = out.value.Sub(a.value, b.value), a.words+" less "+b.words
		}
		if a.kind == provenance.Date && b.kind == provenance.Date {
			out.unit, out.kind = "year", provenance.Duration
		}
	case token.MUL:
		if out.value, out.words = out.value.Mul(a.value, b.value), a.words+" times "+b.words; a.unit == "%" || b.unit == "%" {
			out.value.Quo(out.value, big.NewRat(100, 1))
		}
		if unit, per, _ := strings.Cut(out.unit, "/"); per == a.unit || per == b.unit {
			out.unit = unit
		}
	case token.QUO:
		if b.value.Sign() == 0 {
			return out, errors.New("divides by zero")
		}
		if out.value, out.words = out.value.Quo(a.value, b.value), a.words+" divided by "+b.words; a.unit == b.unit {
			out.unit, out.kind = "", provenance.Number
		}
	default:
		return out, errFormula
	}
	return out, nil
}
