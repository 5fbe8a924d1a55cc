package suggest

import "testing"

func TestClosest(t *testing.T) {
	among := []string{"id", "x", "sheet", "amount", "amounts", "Customer Name", "größe"}
	for word, want := range map[string]string{
		"ID": "id", "di": "id", "shet": "sheet", "sheeet": "sheet", "amuont": "amount", "amounts": "amounts",
		"customer_name": "Customer Name", "grösse": "größe", "y": "", "": "", "table": "",
	} {
		if got := Closest(word, among); got != want {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
}
