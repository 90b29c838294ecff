package secret

// index finds many keywords in one pass, whatever their ASCII case. It looks
// them up by their first three bytes, which each must have.
type index[T any] struct {
	slots   [1 << 16]uint16 // 1 + the last entry whose start hashes here
	entries []entry[T]
}

type entry[T any] struct {
	keyword string
	value   T
	next    uint16 // as in slots
}

// blob is the length past which unbroken base64 is data, such as a picture, and is not searched.
const blob = 256

// lower and base64Mask are tables because they are read for each byte of each text.
var lower, base64Mask = func() (lower [256]byte, mask [256]int) {
	for i := range lower {
		if lower[i] = byte(i); isUpper(byte(i)) {
			lower[i] += 'a' - 'A'
		}
		if isBase64(byte(i)) {
			mask[i] = -1
		}
	}
	return lower, mask
}()

func slot(three uint32) uint16 { return uint16((three << 8) * 0x9E3779B1 >> 16) }

func (x *index[T]) add(keyword string, value T) {
	at := slot(uint32(lower[keyword[0]])<<16 | uint32(lower[keyword[1]])<<8 | uint32(lower[keyword[2]]))
	x.entries = append(x.entries, entry[T]{keyword, value, x.slots[at]})
	x.slots[at] = uint16(len(x.entries))
}

// each calls found for every place where text has a keyword, in order.
func (x *index[T]) each(text string, found func(at int, value T)) {
	var three uint32
	run := 0
	for i := range len(text) {
		three = three<<8 | uint32(lower[text[i]])
		run = (run + 1) & base64Mask[text[i]]
		for e := x.slots[slot(three)]; e != 0 && run <= blob && i >= 2; e = x.entries[e-1].next {
			if entry := &x.entries[e-1]; hasPrefixFold(text[i-2:], entry.keyword) {
				found(i-2, entry.value)
			}
		}
	}
}

func hasPrefixFold(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := len(prefix) - 1; i >= 0; i-- {
		if lower[text[i]] != lower[prefix[i]] {
			return false
		}
	}
	return true
}

func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool    { return isLetter(c) || isDigit(c) }
func isWordByte(c byte) bool { return isAlnum(c) || c == '_' }
func isBase64(c byte) bool   { return isAlnum(c) || c == '+' || c == '/' }
func isSpace(c byte) bool    { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
