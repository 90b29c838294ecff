package redact

import "testing"

func TestCut(t *testing.T) {
	w := New()
	w.Add("Invoices from Alder Packaging are due within 45 days of\r\ndelivery, at the end of the month.")
	w.Add("Net 45.")
	w.Add("青松物流的賠償上限為500萬元。")
	w.AddName("Winter memorandum")
	w.AddName("Terms")
	for text, want := range map[string]string{
		"> Invoices from [Alder Packaging](alder.md) are due within 45 days.[^1]\n": "> [removed].[^1]\n",
		"> Invoices from Alder (who?) are due within 45 days.[^1] Ask Sam.":         "> [removed] (who?) [removed].[^1] Ask Sam.",
		"[^2]: “INVOICES from Alder…” [a.md:3](../raw/a.md#L3)":                     "[^2]: “[removed]…” [a.md:3](../raw/a.md#L3)",
		"I will call at the end of play.\nThe terms are odd.\n":                     "I will call at the end of play.\nThe terms are odd.\n",
		"# Winter memorandum\n\n> Net 45.[^3]\n":                                    "# [removed]\n\n> [removed].[^3]\n",
		"我覺得賠償上限為500萬元太低":                                                           "我覺得[removed]太低",
		"": "",
	} {
		if got := w.Cut(text); got != want || w.Cut(got) != got {
			t.Errorf("Cut(%q) = %q, want %q", text, got, want)
		}
	}
}
