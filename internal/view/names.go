package view

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// A new cluster is named STEM-NUMBER. The stem is the pool's name, cut and
// cleaned to fit a DNS label, and a hash of its identity.
const (
	labelLength  = 63
	hashBytes    = 4
	numberDigits = 8
	// LastNumber is the highest number that a name can have.
	LastNumber = 99_999_999
)

// NameStem returns what the names of a pool's new clusters start with.
func (p *Pool) NameStem() string {
	if p.stem == "" {
		p.stem = nameStem(p.Pool, Identity(&p.Meta))
	}
	return p.stem
}

// FreshNameStem is the stem for a store without a memory, where nothing shows which
// numbers were used. It differs at each instant, so that still no name comes back.
func FreshNameStem(pool *fleet.Pool, now time.Time) string {
	identity := Identity(&pool.Meta)
	return nameStem(pool, sha256.Sum256(now.UTC().AppendFormat(identity[:], time.RFC3339Nano)))
}

func nameStem(pool *fleet.Pool, sum [sha256.Size]byte) string {
	hash := hex.EncodeToString(sum[:hashBytes])
	clean := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(pool.Name))
	clean = strings.Trim(clean[:min(len(clean), labelLength-len(hash)-numberDigits-len("--"))], "-")
	return cmp.Or(clean, "pool") + "-" + hash
}

// JoinName returns the name of a new cluster.
func JoinName(stem string, number int64) string {
	return fmt.Sprintf("%s-%0*d", stem, numberDigits, number)
}

// SplitName undoes [JoinName], and reports whether the name has that form.
func SplitName(name string) (stem string, number int64, ok bool) {
	cut := len(name) - numberDigits - 1
	if cut < 0 || name[cut] != '-' {
		return "", 0, false
	}
	n, err := strconv.ParseUint(name[cut+1:], 10, 32)
	return name[:cut], int64(n), err == nil
}
