package subject

import "cmp"

// findIntroductions reads "姓诸葛，名亮，字孔明" and "曹操，字孟德", which define a person and give the other name.
func (h *hanText) findIntroductions() {
	type styled struct {
		person   *name
		surname  string
		from, to int
	}
	var styles []styled
	for i, r := range h.runes {
		var person *name
		surname, next := "", i
		switch r {
		case '姓':
			person, surname, next = h.readFullName(i)
		case '字':
			person, surname = h.nameBefore(i)
		}
		if person == nil {
			continue
		}
		if h.at(next) == '字' && isHan(h.at(next+1)) && isHan(h.at(next+2)) && h.isBreak(next+3) {
			styles = append(styles, styled{person, surname, next + 1, next + 3})
			if h.at(next+4) == '后' && h.at(next+5) == '改' && isHan(h.at(next+6)) && isHan(h.at(next+7)) && h.isBreak(next+8) {
				styles = append(styles, styled{person, surname, next + 6, next + 8})
			}
		} else if r == '字' {
			continue
		}
		if r == '字' {
			next += 3
		} else if !isHan(h.at(next - 1)) {
			next--
		}
		h.defines[i] = use{name: person, Span: h.spanOf(i, next)}
	}
	bearers := map[string]*name{}
	shared := map[string]bool{}
	for _, s := range styles {
		style := string(h.runes[s.from:s.to])
		shared[style] = shared[style] || cmp.Or(bearers[style], s.person) != s.person
		bearers[style] = s.person
	}
	for _, s := range styles {
		style := h.written(s.from, s.to)
		forms := []string{s.surname + style}
		if !shared[string(h.runes[s.from:s.to])] {
			forms = append(forms, style)
		}
		for _, text := range forms {
			n := h.named(text)
			n.certain = true
			h.know([]rune(n.key), n)
			join(n, s.person)
		}
	}
}

// readFullName reads "姓X，名Y" at i, and returns the person, the surname and what follows.
func (h *hanText) readFullName(i int) (*name, string, int) {
	part := func(from int, until rune) (to, next int) {
		for to = from; to-from < 3 && isHan(h.at(to)) && (to == from || h.at(to) != until); {
			to++
		}
		if next = to; h.at(to) == '，' || h.at(to) == ',' {
			next++
		}
		return to, next
	}
	surnameEnd, at := part(i+1, '名')
	if n := surnameEnd - i - 1; n < 1 || n > 2 || h.at(at) != '名' || h.at(i+1) == '甚' || h.at(i+1) == '名' {
		return nil, "", i
	}
	givenEnd, next := part(at+1, '字')
	if n := givenEnd - at - 1; n < 1 || n > 2 {
		return nil, "", i
	}
	surname := h.written(i+1, surnameEnd)
	person := h.vouch(surname+h.written(at+1, givenEnd), Entity)
	h.know([]rune(person.key), person)
	return person, surname, next
}

// nameBefore returns the known person whose name ends just before the "字" at i, and the surname.
func (h *hanText) nameBefore(i int) (*name, string) {
	if h.at(i-1) == '，' || h.at(i-1) == ',' {
		i--
	}
	for from := i - 4; from <= i-2; from++ {
		if n, end := h.knownAt(from); n != nil && end == i && h.surnameLength(from) > 0 {
			return n, h.written(from, from+h.surnameLength(from))
		}
	}
	return nil, ""
}
