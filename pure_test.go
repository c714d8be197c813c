package fleetplan_test

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// No run can show that a planner never reads the clock or a file, so this reads
// the source of Plan and of all that it imports from this module.
func TestPureInItsSource(t *testing.T) {
	dirs := []string{"."}
	for i := 0; i < len(dirs); i++ {
		pkg, err := build.ImportDir(dirs[i], 0)
		require.NoError(t, err)
		for _, name := range pkg.GoFiles {
			path := filepath.Join(dirs[i], name)
			require.Empty(t, impurities(t, path, nil), path)
		}
		for _, path := range pkg.Imports {
			if dir, ours := strings.CutPrefix(path, "github.com/fleetplan/fleetplan/"); ours && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	require.Contains(t, dirs, "internal/draft")
}

func TestPureInItsSourceCatchesABrokenPlanner(t *testing.T) {
	const source = `package p; import ("math/rand/v2"; "time"); func f() { go g(time.Now()) }`
	require.Equal(t, []string{`"math/rand/v2"`, "go", "time.Now"}, impurities(t, "p.go", source))
}

var (
	impurePackage = regexp.MustCompile(`^"(os|net|log|syscall|runtime|unsafe|math/rand|crypto/rand)["/]`)
	impureTime    = regexp.MustCompile(`^(Now|Since|Until|Local|LoadLocation|Sleep|After|AfterFunc|Tick|NewTicker|NewTimer)$`)
)

// impurities takes its file as [parser.ParseFile] does.
func impurities(t *testing.T, path string, source any) (found []string) {
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
	require.NoError(t, err)
	for node := range ast.Preorder(file) {
		switch n := node.(type) {
		case *ast.ImportSpec:
			if impurePackage.MatchString(n.Path.Value) {
				found = append(found, n.Path.Value)
			}
		case *ast.GoStmt:
			found = append(found, "go")
		case *ast.SelectorExpr:
			if from, ok := n.X.(*ast.Ident); ok && from.Name == "time" && impureTime.MatchString(n.Sel.Name) {
				found = append(found, "time."+n.Sel.Name)
			}
		}
	}
	return found
}
