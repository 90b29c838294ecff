package provenance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance"
)

// statement reads "text", or "title :: text" for one whose source has a subject.
func statement(source, s string) provenance.Statement {
	title, text, ok := strings.Cut(s, " :: ")
	if !ok {
		return provenance.Statement{Text: s, Source: source, Title: source}
	}
	return provenance.Statement{Text: text, Source: source, Title: title, About: []string{strings.ToLower(title)}}
}

func shareKey(a, b provenance.Statement) bool {
	return slices.ContainsFunc(provenance.MatterKeys(a), func(k uint32) bool { return slices.Contains(provenance.MatterKeys(b), k) })
}

func TestCompare(t *testing.T) {
	const (
		unrelated = provenance.Unrelated
		agrees    = provenance.Agrees
		conflicts = provenance.Conflicts
		succeeds  = provenance.Succeeds
	)
	for _, c := range []struct {
		a, b string
		want provenance.Relation
		what string
	}{
		{"Alder Packaging invoices are due net 30.", "From 1 February 2025, Alder Packaging invoices are due net 45.", conflicts, "net 30 against net 45"},
		{"Orvalin includes an [example project][9] that shows this.", "Orvalin includes an [example project][8] that shows this.", agrees, ""},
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
		{"Oban :: The population was 310.", "Oban :: The population was 365.", conflicts, "310 against 365"},
		{"The old copper boiler heats 40 litres of water.", "The old copper boiler heats 60 litres of water.", conflicts, "40 litres against 60 litres"},
		{"The Orvalin trial enrolled healthy adults (n = 30).", "The Orvalin trial enrolled healthy adults (n = 45).", conflicts, "30 against 45"},
		{"Table 3: The Kessock plant runs 3 shifts.", "Table 3: The Kessock plant runs 2 shifts.", conflicts, "3 against 2"},
		{"Alder sets retries = 3 for uploads.", "Alder sets retries = 5 for uploads.", conflicts, "3 against 5"},
		{"青松物流 :: 青松物流的貨款應在三十天內付清。", "青松物流 :: 青松物流的货款应在45天内付清。", conflicts, "三十天 against 45天"},

		{"The liability of Alder Packaging is capped at $1,250,000 per year.", "The liability of Alder Packaging\nLimited remains capped at $1.25 million per year.", agrees, ""},
		{"The Alder warranty lasts 12 months.", "The Alder warranty lasts one year.", agrees, ""},
		{"The Kessock plant opened in 1987.", "The Kessock plant opened on 3 May 1987.", agrees, ""},
		{"Birch Freight carried 310 loads in 2023.", "Birch Freight carried 365 loads in 2024.", succeeds, "310 against 365, 2023 against 2024"},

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
		a, b := statement("a", c.a), statement("b", c.b)
		got, what := provenance.Compare(a, b)
		if back, _ := provenance.Compare(b, a); got != c.want || back != c.want || what != c.what {
			t.Errorf("%s | %s: got %d (%d turned round) %q, want %d %q", c.a, c.b, got, back, what, c.want, c.what)
		}
		if c.want != unrelated && !shareKey(a, b) {
			t.Errorf("%s | %s: no shared key", c.a, c.b)
		}
	}
}

func TestCompareWithinOneSource(t *testing.T) {
	const header = "| Item | Unit price |"
	for _, c := range []struct {
		a, b, header string
		want         provenance.Relation
	}{
		{"Alder invoices are due net 30.", "Alder invoices are due net 45.", "", provenance.Conflicts},
		{"(a) Alder gives notice within 30 days.", "(b) Alder gives notice within 45 days.", "", provenance.Unrelated},
		{"Xd k=0", "Xd k=1", "", provenance.Unrelated},
		{"Abbildung 4.18: Beweis zu Satz 4.8", "Abbildung 4.19: Beweis zu Satz 4.8", "", provenance.Unrelated},
		{"Prince Andrew replied.", "Prince Andrew did not reply.", "", provenance.Unrelated},
		{"| Carton A4 | $0.42 |", "| Carton A4 | $0.37 |", header, provenance.Unrelated},
	} {
		a, b := statement("a", c.a), statement("a", c.b)
		a.Header, b.Header = c.header, c.header
		if got, _ := provenance.Compare(a, b); got != c.want {
			t.Errorf("%s | %s: got %d, want %d", c.a, c.b, got, c.want)
		}
	}
}

func TestCompareRows(t *testing.T) {
	row := func(source, text string) provenance.Statement {
		return provenance.Statement{Text: text, Header: "| Item | Unit price |", Source: source}
	}
	for text, want := range map[string]provenance.Relation{
		"| Carton A4 | $0.45 |": provenance.Conflicts,
		"| Carton A4 | $.42 |":  provenance.Agrees,
		"| Carton A5 | $0.37 |": provenance.Unrelated,
	} {
		if got, _ := provenance.Compare(row("a", "| Carton A4 | $0.42 |"), row("b", text)); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func TestCompareReworded(t *testing.T) {
	a := statement("a", "Alder Packaging invoices are due in 30 days.")
	for text, want := range map[string]provenance.Relation{
		"Bills from Alder Packaging must be settled within 45 days.":                         provenance.Conflicts,
		"Customers have 45 days to clear what Alder Packaging has billed them.":              provenance.Conflicts,
		"Alder Packaging expects its money no later than 45 days after sending a bill.":      provenance.Conflicts,
		"Bills from Birch Freight must be settled within 45 days.":                           provenance.Unrelated,
		"Alder Packaging invoices can be disputed for 90 days.":                              provenance.Unrelated,
		"Alder Packaging delivers cartons in 45 days.":                                       provenance.Unrelated,
		"Bills from Alder Packaging carry a charge of 2%.":                                   provenance.Unrelated,
		"Tidewater Foods may deduct 2% from an Alder Packaging invoice paid within 10 days.": provenance.Unrelated,
	} {
		b := statement("b", text)
		got, _ := provenance.CompareReworded(a, b)
		if back, _ := provenance.CompareReworded(b, a); got != want || back != want {
			t.Errorf("%s: got %d (%d turned round), want %d", text, got, back, want)
		}
	}
}

func TestCompareParaphrased(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want provenance.Relation
	}{
		{"The Kessock plant employs 240 people.", "The Kessock plant has 310 workers.", provenance.Conflicts},
		{"The Kessock plant employs 240 people.", "The Oban plant has 310 workers.", provenance.Unrelated},
		{"The Kessock plant opened in 1987.", "The Kessock plant closed in 2002.", provenance.Unrelated},
		{"Birch Freight charges a late fee of $40.", "Birch Freight charges a setup fee of $90.", provenance.Unrelated},
		{"The Orwell bridge is 1,287 metres long.", "The Orwell bridge is 43 metres high.", provenance.Unrelated},
	} {
		if got, _ := provenance.CompareParaphrased(statement("a", c.a), statement("b", c.b)); got != c.want {
			t.Errorf("%s | %s: got %d, want %d", c.a, c.b, got, c.want)
		}
	}
}

func TestMatterKeys(t *testing.T) {
	for text, want := range map[string]int{
		"Cartons are made at the Kessock plant.": 1,
		"The Kessock plant opened in 1987.":      4,
		"Yes.":                                   0,
		"Chapter 12":                             0,
		"“Where is the white whale?” he asked.":  0,
	} {
		if got := provenance.MatterKeys(provenance.Statement{Text: text}); len(got) != want {
			t.Errorf("%s: got %d keys, want %d", text, len(got), want)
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
		got := provenance.Similarity(old, edited)
		if got >= previous || got != provenance.Similarity(edited, old) || previous > 1 && got != 1 || edited == "" && got != 0 {
			t.Errorf("%q: got %v after %v", edited, got, previous)
		}
		previous = got
	}
}
