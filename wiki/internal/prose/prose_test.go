package prose

import "testing"

func TestProse(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{Unwrap("\ufeff  paid within\r\n10  days.\t"), "paid within 10 days."},
		{Unwrap("貨款應在\n三十天內 付清"), "貨款應在三十天內 付清"},
		{Unwrap("café\u00a0au lait"), "café au lait"},
		{Join("One.", "Two.", "三。", "曰：“四。”", "五。"), "One. Two. 三。曰：“四。”五。"},
		{Comment("Close stops\n\t// the server."), "Close stops the server."},
		{Markdown("See [[Atlas|the plan]], **net 30** and [this](a.md)."), "See the plan, net 30 and this."},
		{Row("| Item | Price |", `| A\|B | $0.37 |`), "Item: A|B; Price: $0.37"},
		{Row("Item;Price", `"A;B";0,37`), "Item: A;B; Price: 0,37"},
		{Clip("short", 5), "short"},
		{Clip("capped at $1,250,000 a year", 16), "capped at…"},
		{Clip("上限為新臺幣500萬元", 8), "上限為新臺幣…"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
