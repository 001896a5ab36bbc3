# shellcheck shell=bash
# How each library is compiled for a package. A recipe starts in the unpacked source, with $target, $out and the
# functions of libraries.sh. Most name their files, since a library's own configuration outlasts its compilation.

# For each library: the Debian package whose source and version it takes, then the libraries that it includes.
declare -gA RECIPES=(
  [assimp]='libassimp-dev zlib'
  [astcenc]=libastcenc-dev
  [brotli]=libbrotli-dev
  [cjson]=libcjson-dev
  [curl]=libcurl4-openssl-dev
  [deflate]=libdeflate-dev
  [draco]=libdraco-dev
  [edit]=libedit-dev
  [epoxy]=libepoxy-dev
  [expat]=libexpat1-dev
  [freetype]='libfreetype-dev brotli png zlib'
  [gif]=libgif-dev
  [harfbuzz]=libharfbuzz-dev
  [isal]=libisal-dev
  [jpeg]=libjpeg62-turbo-dev
  [lcms]=liblcms2-dev
  [lua]=liblua5.4-dev
  [meshopt]=libmeshoptimizer-dev
  [microhttpd]=libmicrohttpd-dev
  [mingw]=mingw-w64-common
  [png]='libpng-dev zlib'
  [squish]=libsquish-dev
  [uv]=libuv1-dev
  [webp]=libwebp-dev
  [xxhash]=libxxhash-dev
  [zlib]=zlib1g-dev
  [zstd]=libzstd-dev
)

# recipes_for SYSTEM
recipes_for() { printf '%s\n' "${!RECIPES[@]}" | sort | grep -vx "$([[ $1 == windows ]] && echo edit || echo mingw)"; }

# Only the importers and the two passes that runtime/import/ asks for. Without ArmaturePopulate, bones would
# have another layout than the headers say.
recipe_assimp() {
  local without
  mapfile -t without < <(grep -oh 'ASSIMP_BUILD_NO_[A-Z0-9_]*' code/Common/{Importer,PostStep}Registry.cpp | sort -u |
    grep -Ev '_NO_(FBX|OBJ|ARMATUREPOPULATE|GENVERTEXNORMALS|TRIANGULATE|VALIDATEDS)_' | sed 's/^/-D/')
  sed /cmakedefine/d include/assimp/config.h.in >include/assimp/config.h
  sed 's/@[A-Z_]*@/0/g' revision.h.in >revision.h
  cp -rL /usr/include/utf8{,.h} include
  rm code/AssetLib/*/*Export* code/Common/{Exporter,ZipArchiveIOSystem}.cpp
  mv code/Common/{DefaultIO*,DefaultLogger}.cpp code # they include windows.h
  together system.cpp code/*.cpp
  together common.cpp code/{Common,Material,AssetLib/Obj}/*.cpp code/CApi/CInterfaceIOWrapper.cpp \
    code/PostProcessing/{ArmaturePopulate,ConvertToLH*,GenVertexNormals*,ProcessHelper,Triangulate*,Validate*}.cpp
  together fbx.cpp code/AssetLib/FBX/FBX{Importer,Parser,[^IP]*,Properties}.cpp # the others hide names from these two
  objects -std=gnu++17 -fno-strict-aliasing -I. -Iinclude -Icode{,/Common} -Icontrib{,/pugixml/src} \
    "${without[@]}" -DASSIMP_BUILD_NO_{EXPORT,OWN_ZLIB} -- {common,fbx,system}.cpp
  archive assimp
  headers . include/assimp
  describe assimp -lassimp -lz -lstdc++
  cp /usr/share/doc/libutfcpp-dev/copyright utfcpp
  notices LICENSE utfcpp
}

# The definition only gives its functions C's linkage.
recipe_astcenc() {
  objects -std=gnu++14 -DASTCENC_DYNAMIC_LIBRARY -- Source/astcenc_*.cpp
  archive astcenc
  headers . Source/astcenc.h
  notices LICENSE.txt
}

# Only the decoder, for fonts in WOFF2.
recipe_brotli() {
  objects -Ic/include -- c/{common,dec}/*.c
  archive brotlidec
  headers . c/include/brotli
  notices LICENSE
}

recipe_cjson() {
  objects -DCJSON_HIDE_SYMBOLS -DENABLE_LOCALES -- cJSON.c
  archive cjson
  headers cjson cJSON.h
  describe libcjson -lcjson -DCJSON_HIDE_SYMBOLS
  notices LICENSE
}

# Elsewhere the system's own is opened, since it knows the system's certificates.
recipe_curl() {
  headers curl include/curl/*.h
  [[ $target == windows ]] || { describe libcurl && return; }
  local flags=(-Iinclude -Ilib -D{BUILDING_LIBCURL,CURL_STATICLIB,HTTP_ONLY,ENABLE_IPV6,USE_SCHANNEL,USE_WINDOWS_SSPI}
    -DCURL_DISABLE_{ALTSVC,COOKIES,DOH,HSTS,NETRC})
  "$tools/cc" "${LIBRARY_FLAGS[@]}" "${flags[@]}" -x c-header lib/curl_setup.h # saves reading windows.h each time
  objects "${flags[@]}" -- lib/*.c lib/{vauth,vtls}/*.c lib/vquic/vquic.c
  archive curl
  describe libcurl -lcurl -lws2_32 -lcrypt32 -lbcrypt -DCURL_STATICLIB
  notices COPYING
}

recipe_deflate() {
  objects -I. -- lib/*.c lib/{arm,x86}/*.c
  archive deflate
  headers . libdeflate.h
  describe libdeflate -ldeflate
  notices COPYING
}

# Only the decoder.
recipe_draco() {
  local files
  printf '#define DRACO_%s_SUPPORTED\n' {POINT_CLOUD,MESH}_COMPRESSION NORMAL_ENCODING {STANDARD,PREDICTIVE}_EDGEBREAKER \
    BACKWARDS_COMPATIBILITY ATTRIBUTE_{INDICES,VALUES}_DEDUPLICATION >src/draco/draco_features.h
  mapfile -t files < <(find src/draco/{attributes,compression,core,metadata} -name '*.cc' ! -name '*test*' \
    ! -name '*encod*' ! -name '*decoder_impl*' ! -name 'cycle_timer*' ! -name 'integer_points_*' | sort)
  together decoder.cpp "${files[@]}" src/draco/point_cloud/point_cloud.cc \
    src/draco/mesh/{corner_table,mesh,mesh_attribute_corner_table,mesh_misc_functions}.cc
  objects -std=gnu++17 -Isrc -- decoder.cpp src/draco/compression/mesh/mesh_edgebreaker_decoder_impl.cc
  archive draco
  mkdir -p "$out/include" && (cd src && find draco -name '*.h' -exec cp --parents -t "$out/include" {} +)
  describe draco -ldraco
  notices LICENSE
}

# macOS has its own. Linux takes Debian's archives as they are: they call nothing that the old glibc lacks, and
# configuring ncurses would take longer than any library here.
recipe_edit() {
  headers . src/histedit.h
  [[ $target == linux ]] || { describe libedit && return; }
  install -D -m 644 -t "$out/lib" "/usr/lib/${TRIPLES[linux]}"/lib{bsd,edit,tinfo}.a
  describe libedit -ledit -ltinfo -lbsd
  cp /usr/share/doc/libbsd0/copyright libbsd
  cp /usr/share/doc/libtinfo6/copyright ncurses
  notices COPYING libbsd ncurses
}

recipe_epoxy() {
  local apis=(gl) egl=0 libraries=() api
  case $target in
    windows) apis+=(wgl) libraries=(-lopengl32 -lgdi32) ;;
    linux) apis+=(egl) egl=1 && headers . /usr/include/{EGL,KHR} ;;
  esac
  printf '#define %s\n' "ENABLE_EGL $egl" 'ENABLE_GLX 0' 'ENABLE_X11 0' >src/config.h
  # Tables for each thread need a DLL's entry point, and gmm draws with one context.
  sed -i '/first_context_current = true/d' src/dispatch_wgl.c
  for api in "${apis[@]}"; do
    python3 src/gen_dispatch.py --source --header --srcdir src --includedir include/epoxy "registry/$api.xml"
    [[ $api == gl ]] || cp "src/dispatch_$api.c" "src/${api}_support.c"
  done
  # Thousands of stubs that each run once at most.
  objects -O0 -Wno-int-conversion -Iinclude -Isrc -I"$out/include" -- src/*_{generated_dispatch,support}.c \
    src/dispatch_common.c
  archive epoxy
  headers epoxy include/epoxy/*.h
  describe epoxy -lepoxy "${libraries[@]}" -DEGL_NO_X11
  notices COPYING
}

recipe_expat() {
  cd expat || return
  printf '#define %s\n' 'BYTEORDER 1234' 'XML_CONTEXT_BYTES 1024' 'XML_DTD 1' 'XML_GE 1' 'XML_NS 1' >expat_config.h
  [[ $target == windows ]] || echo '#define XML_DEV_URANDOM 1' >>expat_config.h
  objects -I. -DXML_STATIC -- lib/xml{parse,role,tok}.c
  archive expat
  headers . lib/expat{,_external}.h
  describe expat -lexpat -DXML_STATIC
  notices COPYING
}

# Only what reads and draws TrueType and OpenType, with Debian's options, under the first of its two licences.
recipe_freetype() {
  sed -Ei '/USE_MODULE/{/t1|pfr|t42|winfnt|pcf|bdf|sdf|svg/d}' include/freetype/config/ftmodule.h
  sed -i '/define FT_CONFIG_OPTION_USE_LZW/d' include/freetype/config/ftoption.h
  objects -Iinclude -DFT2_BUILD_LIBRARY -DFT_CONFIG_OPTION_{SYSTEM_ZLIB,USE_PNG,USE_BROTLI} -- src/gzip/ftgzip.c \
    src/base/ft{base,bbox,bitmap,debug,fstype,glyph,init,mm,system}.c src/autofit/autofit.c src/cff/cff.c \
    src/psaux/psaux.c src/pshinter/pshinter.c src/psnames/psnames.c src/raster/raster.c src/sfnt/sfnt.c \
    src/smooth/smooth.c src/truetype/truetype.c
  archive freetype
  rm -r include/freetype/internal
  headers . include/{ft2build.h,freetype}
  describe freetype2 -lfreetype -lbrotlidec -lpng16 -lz
  notices LICENSE.TXT docs/FTL.TXT
}

recipe_gif() {
  objects -- {dgif_lib,egif_lib,gif_err,gif_hash,gifalloc,openbsd-reallocarray}.c
  archive gif
  headers . gif_lib.h
  sed -n '1,/\*\//p' openbsd-reallocarray.c >reallocarray
  notices COPYING reallocarray
}

# Shaping is a small part of making a font, so this is optimised little, to compile sooner.
recipe_harfbuzz() {
  objects -O1 -fno-inline-functions -std=gnu++17 -fno-exceptions -fno-rtti -DHB_NO_{COLOR,MATH,OPEN,BUFFER_SERIALIZE} -- src/harfbuzz.cc
  archive harfbuzz
  headers . src/hb*.h
  describe harfbuzz -lharfbuzz
  notices COPYING
}

recipe_isal() {
  local machine=(host_cpu=x86_64)
  case $target in
    windows) machine+=(arch=mingw) ;;
    macos) machine=(host_cpu=base_aliases arch=noarch) ;; # this release's Arm assembly is for ELF alone
  esac
  make -s -f Makefile.unx -j "$(nproc)" lib units=igzip "${machine[@]}" CC="$tools/cc" AR="$tools/ar" AS=nasm have_threads=n
  install -D -m 644 bin/isa-l.a "$out/lib/libisal.a"
  headers isa-l include/*.h
  describe libisal -lisal
  notices LICENSE
}

recipe_jpeg() {
  cmake -B made -G Ninja --toolchain "$tools/toolchain.cmake" -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON \
    -DCMAKE_INSTALL_PREFIX="$out" -DCMAKE_C_FLAGS="${LIBRARY_FLAGS[*]}"
  cmake --build made -j "$(nproc)" --target jpeg-static
  install -D -m 644 made/libjpeg.a "$out/lib/libjpeg.a"
  headers . made/jconfig.h {jerror,jmorecfg,jpeglib}.h
  describe libjpeg -ljpeg
  notices LICENSE.md README.ijg
}

recipe_lcms() {
  objects -Iinclude -DWIN32_LEAN_AND_MEAN -DHAVE_GMTIME_"$([[ $target == windows ]] && echo S || echo R)" -- src/*.c
  archive lcms2
  headers . include/lcms2.h
  describe lcms2 -llcms2
  notices COPYING
}

recipe_lua() {
  local system=()
  [[ $target == windows ]] || system=(-DLUA_USE_POSIX)
  echo '#define DEB_HOST_MULTIARCH ""' >src/lua5.4-deb-multiarch.h
  rm src/lua{,c}.c
  objects -DLUA_COMPAT_5_3 "${system[@]}" -- src/*.c
  archive lua5.4
  headers . src/{lauxlib,lua,luaconf,lualib,lua5.4-deb-multiarch}.h
  describe lua5.4 -llua5.4
  sed -n '/^\* Copyright/,$p' src/lua.h | head -n 22 >LICENSE
  notices LICENSE
}

# Only the codecs.
recipe_meshopt() {
  objects -- src/{indexcodec,vertexcodec,vertexfilter}.cpp
  archive meshoptimizer
  headers . src/meshoptimizer.h
  notices LICENSE.md
}

# Under the LGPL, so it is a file that its user can replace, and its source goes with it.
recipe_microhttpd() {
  local file more=() link=()
  case $target in
    windows) file=libmicrohttpd-12.dll more=(tsearch.c) link=(-static -lws2_32) ;;
    linux) file=libmicrohttpd.so.12 link=("-Wl,-soname,$file") ;;
    macos) file=libmicrohttpd.12.dylib link=("-Wl,-install_name,@executable_path/$file") ;;
  esac
  ./configure --host="${TRIPLES[$target]}" CC="$tools/cc" AR="$tools/ar" CFLAGS=-O0 --disable-{https,curl,doc,examples} \
    --disable-{bauth,dauth,postprocessor,httpupgrade,dependency-tracking,static}
  cd src/microhttpd || return
  objects -I../.. -I../include -DHAVE_CONFIG_H -DBUILDING_MHD_LIB -DDLL_EXPORT -fvisibility=hidden -- \
    {connection,daemon,internal,memorypool,reason_phrase,response,sysfdsetsize}.c \
    mhd_{compat,itc,mono_clock,send,sockets,str,threads}.c "${more[@]}"
  mkdir -p "$out/bin" && "$tools/cc" -shared -s -o "$out/bin/$file" "$work"/objects/*.o "${link[@]}"
  headers . ../include/microhttpd.h
  describe libmicrohttpd
  cd ../.. || return
  { declare -p target LIBRARY_FLAGS TRIPLES && declare -f recipe_microhttpd objects; } >how-it-was-compiled.sh
  notices COPYING "$download"/* how-it-was-compiled.sh
}

# The compiler links its runtime and its threads.
recipe_mingw() {
  cp mingw-w64-libraries/winpthreads/COPYING winpthreads
  cp /usr/share/doc/gcc-mingw-w64-base/copyright gcc-runtime
  notices COPYING.MinGW-w64-runtime/*.txt winpthreads gcc-runtime
}

recipe_png() {
  cp scripts/pnglibconf.h.prebuilt pnglibconf.h
  rm pngtest.c
  objects -DPNG_INTEL_SSE -DWIN32_LEAN_AND_MEAN -- png*.c {arm,intel}/*.c
  archive png16
  headers . png{,conf,libconf}.h
  describe libpng -lpng16 -lz
  notices LICENSE
}

# Its SSE code divides roughly, in a way that differs between processors, so that stays off.
recipe_squish() {
  objects -I. -- ./*.cpp
  archive squish
  headers . squish.h
  describe libsquish -lsquish
  notices LICENSE.txt
}

recipe_uv() {
  local flags=(-D_FILE_OFFSET_BITS=64) libraries=() files=(src/unix/{async,core,dl,fs,getaddrinfo,getnameinfo}.c
    src/unix/{loop,loop-watcher,pipe,poll,process,proctitle,random-devurandom,signal,stream,tcp,thread,tty,udp}.c)
  case $target in
    windows)
      flags=(-DWIN32_LEAN_AND_MEAN -D_WIN32_WINNT=0x0602) files=(src/win/*.c)
      libraries=(-lpsapi -liphlpapi -luserenv -lws2_32)
      ;;
    linux)
      flags+=(-D_GNU_SOURCE)
      files+=(src/unix/{epoll,linux-*,procfs-exepath,random-getrandom,random-sysctl-linux}.c)
      ;;
    macos)
      flags+=(-D_DARWIN_{UNLIMITED_SELECT,USE_64_BIT_INODE})
      files+=(src/unix/{bsd-ifaddrs,darwin*,fsevents,kqueue,random-getentropy}.c)
      ;;
  esac
  objects -fno-strict-aliasing -Iinclude -Isrc "${flags[@]}" -- src/*.c "${files[@]}"
  archive uv
  headers . include/*
  describe libuv -luv "${libraries[@]}"
  notices LICENSE
}

recipe_webp() {
  local flags=(-I. -DWEBP_USE_THREAD)
  if [[ $target != macos ]]; then
    flags+=(-DWEBP_HAVE_SSE41)
    objects "${flags[@]}" -msse4.1 -- src/dsp/*_sse41.c
    rm src/dsp/*_{sse41,neon}.c
  fi
  rm src/dsp/*_{mips,msa}*.c
  objects "${flags[@]}" -- src/{dec,dsp,enc,utils}/*.c sharpyuv/*.c
  archive webp
  headers webp src/webp/*.h
  describe libwebp -lwebp
  notices COPYING PATENTS
}

recipe_xxhash() {
  objects -- xxhash.c
  archive xxhash
  headers . xxhash.h
  describe libxxhash -lxxhash
  notices LICENSE
}

recipe_zlib() {
  rm gz*.c
  objects -- ./*.c
  archive z
  headers . z{conf,lib}.h
  describe zlib -lz
  notices LICENSE
}

# Under the first of its two licences.
recipe_zstd() {
  objects -DZSTD_DISABLE_ASM -- lib/{common,compress,decompress}/*.c
  archive zstd
  headers . lib/zstd{,_errors}.h
  describe libzstd -lzstd
  notices LICENSE
}
