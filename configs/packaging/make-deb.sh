#!/bin/bash
# Makes build/stats-profile_VERSION_ARCH.deb, and prints its path. Arguments go to scons.
set -euo pipefail
cd "$(dirname "$0")/../.."
umask 022

work=$PWD/build/deb
tree=$work/debian/stats-profile
rm -rf "$work"
scons -Q install PREFIX=/usr "DESTDIR=$tree" "$@" >&2

binaries=("$tree/usr/bin/stats-profile" "$tree"/usr/lib/stats-profile/*.so)
strip --strip-unneeded "${binaries[@]}"
gzip -9n "$tree/usr/share/man/man1/stats-profile.1"
mv "$tree/usr/share/doc/stats-profile/LICENSE" "$tree/usr/share/doc/stats-profile/copyright"
mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"

version=$("${binaries[0]}" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
touch "$work/debian/control" # dpkg-shlibdeps insists on one
mkdir "$tree/DEBIAN"
depends=$(cd "$work" && dpkg-shlibdeps -O "${binaries[@]}" 2>/dev/null)

cat >"$tree/DEBIAN/control" <<END
Package: stats-profile
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The stats-profile authors} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}
Recommends: graphviz, librsvg2-bin
Section: science
Priority: optional
Description: profiles, statistics and regression checks for gem5 sweeps
 Shows where simulated time went, what changed between runs, and whether
 anything regressed. It reads gem5's traces and statistics, and the formats of
 other profilers.
END

package=build/stats-profile_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$tree" "$package" >/dev/null
echo "$package"
