package conflict_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance/conflict"
)

// document makes a source of some statements. A row is written "header\nrow".
func document(path, title, date string, texts ...string) (statements []conflict.Statement) {
	d := &conflict.Document{Path: path, Title: title, Date: date, Opening: func() []conflict.Statement { return statements }}
	for i, text := range texts {
		s := conflict.Statement{Text: text, Document: d, Index: i}
		if header, row, ok := strings.Cut(text, "\n|"); ok {
			s.Header, s.Text = header, "|"+row
		}
		if strings.Contains(text, "青松物流") {
			s.Names = []string{"青松物流"}
		}
		statements = append(statements, s)
	}
	return statements
}

// reading reads "text", or "title :: text" for one whose source has a title and opens by using it.
func reading(path, date, s string) *conflict.Reading {
	title, text, ok := strings.Cut(s, " :: ")
	if !ok {
		return conflict.Read(document(path, "", date, s)[0])
	}
	return conflict.Read(document(path, title, date, "Here is "+title+".", text)[1])
}

func shareKey(a, b *conflict.Reading) bool {
	ours, first := conflict.Keys(a.Statement.Text)
	theirs, second := conflict.Keys(b.Statement.Text)
	return first != second && slices.ContainsFunc(ours, func(k conflict.Key) bool { return slices.Contains(theirs, k) })
}

func TestCompare(t *testing.T) {
	const (
		unrelated = conflict.Unrelated
		conflicts = conflict.Conflicts
	)
	for _, c := range []struct {
		a, b string
		want conflict.Relation
		what string
	}{
		{"Alder Packaging invoices are due net 30.", "From 1 February 2025, Alder Packaging invoices are due net 45.", conflicts, "net 30 against net 45"},
		{"Orvalin includes an [example project][9] that shows this.", "Orvalin includes an [example project][8] that shows this.", unrelated, ""},
		{"The Kessock plant opened in 1987.[3]", "The Kessock plant opened in 1978.[^12]", conflicts, "1987 against 1978"},
		{"Kessock Council (the lower house of the old island assembly) sets harbour dues and has 60 members.", "Kessock Council sets harbour dues and has 58 members.", conflicts, "60 against 58"},
		{"Terms :: The fee (for members of the club) is £5.", "Terms :: The fee is £8.", unrelated, ""},
		{"Terms :: Facsimile: (416)-865-0904", "Terms :: Facsimile No.: 954/761-1033", unrelated, ""},
		{"Kessock Lane has a speed limit of 55 mph (89 km/h).", "Kessock Lane has a speed limit of 50 mph.", conflicts, "55 mph against 50 mph"},
		{"Alder Packaging invoices are due in 30 days.", "Alder Packaging invoices are due in 30 months.", conflicts, "30 days against 30 months"},
		{"Alder Packaging invoices are due in 30 days.", "Alder invoices are payable within forty-five days.", conflicts, "30 days against forty-five days"},
		{"The Kessock plant opened in 1987.", "The Kessock plant opened in 1978.", conflicts, "1987 against 1978"},
		{"The Kessock plant opened in 1987 and runs three shifts.", "The Kessock plant opened in 1989 and runs three shifts.", conflicts, "1987 against 1989"},
		{"The Kessock plant runs three shifts.", "The Kessock plant runs one shift.", conflicts, "three against one"},
		{"Alder is liable for port delays.", "Alder isn't liable for port delays.", conflicts, "liable against isn't liable"},
		{"Birch Freight gives no early-payment discount.", "Birch Freight gives an early-payment discount.", conflicts, "no early against early"},
		{"Alder Packaging :: Alder Packaging invoices are due net 30.", "Alder Packaging Ltd. :: Alder Packaging Ltd. invoices are due net 45.", conflicts, "net 30 against net 45"},
		{"The old copper boiler heats 40 litres of water.", "The old copper boiler heats 60 litres of water.", conflicts, "40 litres against 60 litres"},
		{"The Orvalin trial enrolled healthy adults (n = 30).", "The Orvalin trial enrolled healthy adults (n = 45).", conflicts, "30 against 45"},
		{"Table 3: The Kessock plant runs 3 shifts.", "Table 3: The Kessock plant runs 2 shifts.", conflicts, "3 against 2"},
		{"Alder sets retries = 3 for uploads.", "Alder sets retries = 5 for uploads.", conflicts, "3 against 5"},
		{"青松物流 :: 青松物流的貨款應在三十天內付清。", "青松物流 :: 青松物流的货款应在45天内付清。", conflicts, "三十天 against 45天"},

		{"The liability of Alder Packaging is capped at $1,250,000 per year.", "The liability of Alder Packaging\nLimited remains capped at $1.25 million per year.", unrelated, ""},
		{"The Alder warranty lasts 12 months.", "The Alder warranty lasts one year.", unrelated, ""},
		{"The Kessock plant opened in 1987.", "The Kessock plant opened on 3 May 1987.", unrelated, ""},
		{"Birch Freight carried 310 loads in 2023.", "Birch Freight carried 365 loads in 2024.", unrelated, ""},

		{"Alder Packaging invoices are due net 30.", "Birch Freight invoices are due net 60.", unrelated, ""},
		{"Birch Freight carried 310 loads in 2023.", "Birch Freight carried 310 loads in 2024.", unrelated, ""},
		{"Leeds won the cup in 1972.", "Leeds won the cup in 1974.", unrelated, ""},
		{"Alder charges a late fee of $40.", "Alder charges a setup fee of $90.", unrelated, ""},
		{"Alder's output rose 12%.", "Alder's output fell 3%.", unrelated, ""},
		{"Alder has more than 40 trucks.", "Alder has 45 trucks.", unrelated, ""},
		{"The Orwell bridge is 2 km long.", "The Orwell bridge is 1.2 miles long.", unrelated, ""},
		{"Orvalin may be effective in adults.", "Orvalin may not be effective in adults.", unrelated, ""},
		{"Pump MW-2 moves 40 litres a minute.", "Pump MW-3 moves 60 litres a minute.", unrelated, ""},
		{"Apollo 11 landed on the Moon.", "Apollo 12 landed on the Moon.", unrelated, ""},
		{"Oban :: The population was 310.", "Mull :: The population was 365.", unrelated, ""},
		{"Ann :: She was the fifth daughter of Tomas Reed, a copper miner.", "Eve :: She was the sixth daughter of Tomas Reed, a copper miner.", unrelated, ""},
		{"2015 Cup :: The 2015 Harbour Cup is a race for small sailing boats.", "2016 Cup :: The 2016 Harbour Cup is a race for small sailing boats.", unrelated, ""},
		{"Officer :: Officer recorded a population of 7,133 at the last census.", "Oban :: Oban recorded a population of 6,714 at the last census.", unrelated, ""},
		{"1962 Mull Rally :: The 15-lap race was won by veteran driver Tomas Reed.", "1962 Oban Rally :: The 86-lap race was won by veteran driver Tomas Reed.", unrelated, ""},
		{"Tern (film) :: It drew warm notices from critics and earned $40 million worldwide.", "Skua (film) :: It drew warm notices from critics and earned $9 million worldwide.", unrelated, ""},
		{"Ash Creek :: The basin of the creek covers a wooded area of 4 square miles.", "Little Yew Creek, Mull :: The basin of the creek covers a wooded area of 9 square miles.", unrelated, ""},
		{"Night Ferry :: Night Ferry is a 2015 comedy film written and directed by Tomas Reed.", "Night Ferry Returns :: Night Ferry Returns is a 2017 comedy film written and directed by Tomas Reed.", unrelated, ""},
		{"Ann :: The Harbour Guild gave her the Silver Oar, its highest civilian honour, in 1987.", "Tom :: The Harbour Guild gave him the Silver Oar, its highest civilian honour, in 1990.", unrelated, ""},
		{"The Receiving Party shall return all written material within 10 days.", "The Receiving Party shall return all written material within 30 days.", unrelated, ""},
		{"This Agreement remains in full force and effect for two years.", "This Agreement remains in full force and effect for five years.", unrelated, ""},
		{"“Ahab owes me three dollars,” said Stubb.", "“Ahab owes me five dollars,” said Stubb.", unrelated, ""},
		{"Abbildung 4.18: Beweis zu Satz 4.8", "Abbildung 4.19: Beweis zu Satz 4.8", unrelated, ""},
		{"Abb. 4.18: Beweis zu Satz 4.8", "Abb. 4.18: Beweis zu Satz 4.9", unrelated, ""},
		{"Tafel 12: Der Hafen von Oban im Winter", "Tafel 13: Der Hafen von Oban im Winter", unrelated, ""},
		{"Figure 2.1: The harbour of Oban at low tide", "Figure 2.2: The harbour of Oban at low tide", unrelated, ""},
		{"Notes :: Xd k=0", "Notes :: Xd k=1", unrelated, ""},
		{"Notes :: Sei Xd mit n ≥ 2", "Notes :: Sei Xd mit n ≥ 3", unrelated, ""},
		{"Exhibit (d)(10)", "Exhibit (d)(5)", unrelated, ""},
		{"", "", unrelated, ""},
	} {
		a, b := reading("a", "", c.a), reading("b", "", c.b)
		got, back := conflict.Compare(a, b), conflict.Compare(b, a)
		if got.Reworded && c.want == unrelated {
			continue // an embedder has the last word
		}
		if got.Relation != c.want || back.Relation != c.want || got.Difference.String() != c.what || got.Reworded {
			t.Errorf("%s | %s: got %v (%v turned round), want %d %q", c.a, c.b, got, back, c.want, c.what)
		} else if c.want != unrelated && !shareKey(a, b) {
			t.Errorf("%s | %s: no shared key", c.a, c.b)
		}
	}
}

func TestCompareAcrossDates(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want conflict.Relation
	}{
		{"Alder Packaging employs 240 people.", "Alder Packaging employs 310 people.", conflict.Conflicts},
		{"Alder Packaging shipped 240 cartons.", "Alder Packaging shipped 310 cartons.", conflict.Unrelated},
		{"Alder Packaging has 240 orders this week.", "Alder Packaging has 310 orders this week.", conflict.Unrelated},
		{"Alder Packaging shipped 240 cartons in 2020.", "Alder Packaging shipped 310 cartons in 2020.", conflict.Conflicts},
		{"Alder Packaging shipped 240 cartons in 2020.", "Alder Packaging shipped 310 cartons in 2021.", conflict.Succeeds},
		{"Alder Packaging shipped 240 cartons in 2020.", "Alder Packaging shipped 310 cartons.", conflict.Unrelated},
		{"We shipped 240 cartons to Tidewater Foods in 2020.", "We shipped 310 cartons to Tidewater Foods in 2021.", conflict.Unrelated},
		{"Net cash used in financing activities was $4 million in 2020.", "Net cash used in financing activities was $9 million in 2021.", conflict.Unrelated},
		{"The Kessock plant opened in 1987.", "The Kessock plant opened in 1978.", conflict.Conflicts},
		{"The Kessock safety audit covers the period to 31 March 2023.", "The Kessock safety audit covers the period to 31 March 2025.", conflict.Unrelated},
	} {
		if got := conflict.Compare(reading("a", "2023-04-01", c.a), reading("b", "2025-04-01", c.b)); got.Relation != c.want {
			t.Errorf("%s | %s: got %v, want %d", c.a, c.b, got, c.want)
		}
	}
}

func TestCompareWithinOneSource(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want conflict.Relation
	}{
		{"Alder Packaging invoices are due net 30.", "Alder Packaging invoices are due net 45.", conflict.Conflicts},
		{"(a) Alder Packaging gives notice within 30 days.", "(b) Alder Packaging gives notice within 45 days.", conflict.Unrelated},
		{"Prince Andrew replied.", "Prince Andrew did not reply.", conflict.Unrelated},
		{"Prince Andrew rode 3 miles.", "Prince Andrew rode 5 miles.", conflict.Unrelated},
		{"| Item | Price |\n| Carton A4 | $0.42 |", "| Item | Price |\n| Carton A4 | $0.37 |", conflict.Unrelated},
	} {
		s := document("a", "", "", c.a, c.b)
		if got := conflict.Compare(conflict.Read(s[0]), conflict.Read(s[1])); got.Relation != c.want {
			t.Errorf("%s | %s: got %v, want %d", c.a, c.b, got, c.want)
		}
	}
}

func TestRevisions(t *testing.T) {
	const header = "| Item | Unit price | Least order |\n"
	version := func(path, text string) []conflict.Statement {
		return document(path, "Terms", "", "Cartons are made of card.", "Orders are taken by phone.", text, "Prices exclude tax.")
	}
	for _, c := range []struct{ a, b, want string }{
		{"We deliver within 3 days.", "We deliver within 5 days.", "3 days against 5 days"},
		{"The Tenant is liable for repairs.", "The Tenant is not liable for repairs.", "liable against not liable"},
		{"It weighs 4 kg and costs £12.", "It weighs 5 kg and costs £14.", "4 kg against 5 kg"},
		{header + "| Carton A4 | $0.42 | 500 |", header + "| Carton A4 | $0.45 | 500 |", "$0.42 against $0.45"},
		{header + "| Carton A4 | $0.42 | 500 |", header + "| Carton A4 | $.42 | 500 |", ""},
		{header + "| Carton A4 | $0.42 | 500 |", header + "| Carton A5 | $0.37 | 500 |", ""},
		{header + "| 101 | $0.42 | 500 |", header + "| 102 | $0.37 | 500 |", ""},
		{"Version: 1.2", "Version: 1.3", ""},
		{"10:00:01 The pool has 8 threads.", "10:00:01 The pool has 2 threads.", ""},
		{"We pay Ada Stone £40.", "We pay Ben Okoro £45.", ""},
	} {
		got := ""
		for _, r := range conflict.Revisions(version("a", c.a), version("b", c.b)) {
			got += r.Difference.String()
		}
		if got != c.want {
			t.Errorf("%s | %s: got %q, want %q", c.a, c.b, got, c.want)
		}
	}
}

func TestRewordingsAreLeftToAnEmbedder(t *testing.T) {
	const due, employs = "Alder Packaging invoices are due in 30 days.", "The Kessock plant employs 240 people."
	for _, c := range []struct {
		a, b    string
		suspect bool
	}{
		{due, "Bills from Alder Packaging must be settled within 45 days.", true},
		{due, "Customers have 45 days to clear what Alder Packaging has billed them.", true},
		{due, "Bills from Birch Freight must be settled within 45 days.", false},
		{due, "Bills from Alder Packaging carry a charge of 2%.", false},
		{due, "Tidewater Foods may deduct 2% from an Alder Packaging invoice paid within 10 days.", false},
		{employs, "The Kessock plant has 310 workers.", true},
		{employs, "The Oban plant has 310 workers.", false},
		{"The Kessock plant opened in 1987.", "The Kessock plant closed in 2002.", false},
		{"Birch Freight charges a late fee of $40.", "Birch Freight charges a setup fee of $90.", false},
		{"The Orwell bridge is 1,287 metres long.", "The Orwell bridge is 43 metres high.", false},
	} {
		a, b := reading("a", "", c.a), reading("b", "", c.b)
		if got := conflict.Compare(a, b); (got.Relation == conflict.Conflicts) != c.suspect || c.suspect && !shareKey(a, b) {
			t.Errorf("%s | %s: got %v", c.a, c.b, got)
		}
	}
}

func TestOnlyWholeSentencesHaveKeys(t *testing.T) {
	for text, want := range map[string]bool{
		"Cartons are made at the Kessock plant.":              true,
		"The Kessock plant opened in 1987.":                   true,
		"We opened the Kessock plant in 1987.":                false,
		"This report was signed in Derby on 8 February 2019.": false,
		"Chapter 12":           false,
		"Created: 30-Sep-2015": false,
		"Fixes issue 96.":      false,
		"running 8 tests":      false,
		"2025-03-01 10:00:01 INFO Billing Service started with 8 workers.": false,
		"“Where is the white whale?” he asked.":                            false,
	} {
		if keys, _ := conflict.Keys(text); (len(keys) > 0) != want {
			t.Errorf("%s: got %d keys", text, len(keys))
		}
	}
}

func TestSimilarity(t *testing.T) {
	const old = "Tidewater Foods may deduct 2% from an invoice paid early."
	previous := 1.01
	for _, edited := range []string{
		"tidewater foods may **deduct** 2% from\r\nan invoice paid early",
		"Tidewater Foods may deduct 3% from an invoice paid early.",
		"An invoice paid early earns Tidewater Foods a discount.",
		"Cartons come from Kessock.",
		"",
	} {
		got := conflict.Similarity(old, edited)
		if got >= previous || got != conflict.Similarity(edited, old) || previous > 1 && got != 1 || edited == "" && got != 0 {
			t.Errorf("%q: got %v after %v", edited, got, previous)
		}
		previous = got
	}
}
