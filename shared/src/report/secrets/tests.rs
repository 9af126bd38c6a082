use super::{WITHHELD, withhold};

/// What must go stands between `«` and `»`.
fn check(marked: &str) {
    let text = marked.replace(['«', '»'], "");
    let pieces = marked.split(['«', '»']).enumerate();
    let expected: String = pieces.map(|(index, piece)| if index % 2 == 0 { piece } else { WITHHELD }).collect();
    assert_eq!(withhold(&text), expected);
    assert_eq!(withhold(&expected), expected);
}

#[test]
fn a_private_value_goes_whole_however_it_is_quoted() {
    let cases = [
        "-DN=4 -DAPI_TOKEN=«abc» -w",
        "-D api_key=«a=b==» -D SECRET=«é»",
        r#"-DPASSWORD=«"a b"» -DURL=«\"c d\"» -w"#,
        r#"'-DKEY=«a b»' -D"KEY=«\"a b\"»" -DKEY=«a\ b» -w"#,
        "--auth-code=«\"never closed»\nnext",
        "FLAGS=-DTOKEN=«abc»",
        "-DAES_KEY=«{0x2b, 0x7e}» -DIV=«(uint2)(17, 18)» -w",
    ];
    cases.into_iter().for_each(check);
}

#[test]
fn names_count_by_their_words() {
    let cases = [
        "-DapiKey=«abc» -DDBPASS=«abc» -DDB_PW=«abc» -DMYSECRETVALUE=«abc» -DLICENSE=«AB-12» -DWALLET=«t1abc»",
        "-DPIN=«1234» -DKEY0=«0xdeadbeef» -DSECRET=«42» -DLICENSE_NUM=«123456» -DACCOUNT=«123456»",
        "-DWIFI_PASW=«abc» -DWIFI_SSID=«abc» -DLAN_IPV4_ADDRESS=«10,0,0,7» -DUNLOCK_CODE=«4711» -DADDRESS_SPACE=local",
        "-DADMINPW=«abc» -DPAIRING_CODE=«471100» -DWIFIPSK=«abc» -DPWM_STEPS=200 (-DKEY_T=uint8_t)",
        "-DADMIN_PASS=«123456» -DKEY_BYTES=«0x2b7e1516» -DKEY_TYPE=«a1b2c3» -DHOST=«10.0.0.7»",
    ];
    cases.into_iter().for_each(check);
}

#[test]
fn a_secret_is_found_in_commands_logs_and_files_of_settings() {
    let cases = [
        "miner --pass «abc» --api-token «abc» --threads 4",
        "<command line>:1:19: note: #define API_TOKEN «\"a b\" + 1»\nnext",
        r#"{"token": «"abc",» "n": 4}"#,
        "<password>«a b»</password> <size>12</size> /home/<user>/a </b>",
        "password: «abc» and api_key = «abc» and token: «abc123»",
        "Authorization: «Basic YWJj» or Bearer «abc123»",
        "-DPOOL=stratum+tcp://«me:p@ss»@pool.example:3333 -DFEED=https://example.org/a?token=«abc»",
    ];
    cases.into_iter().for_each(check);
}

#[test]
fn some_values_are_private_under_any_name() {
    let cases = [
        "-DA=«9f86d081884c7d659a2feaa0c55ad015» -DB=«\"QWxhZGRpbjpvcGVuIHNlc2FtZQ1x==\"» -DBY=«ann@example.org»",
        "-DK=«{0x6b1f22e9, 0x7ac3d410, 0x99e1b7c2}» -DL=«(uint4)(0x6b1f22e9u,0x7ac3d410u,0x99e1b7c2u,0x1u)» -DM={0xff,0x0f}",
        "undeclared identifier '«ghp_MadeUpMadeUp0000»' in «eyJhbGciOiJub25lIn0.e30.abc».",
    ];
    cases.into_iter().for_each(check);
}

#[test]
fn what_is_plainly_no_secret_stays() {
    let cases = [
        "-DTOKEN -DKEY= -cl-std=CL2.0 key==1 -DN=KEY",
        "-DKEY_SIZE=32 -DKEYLEN=256 -DMAX_TOKENS=4096 -DNUM_KEYS=(1<<20) -DKEYS_PER_THREAD=16u -DPASSWORD_LENGTH=55",
        "-DKEY_TYPE=uint32_t -DKEY=float4 -DPASS=2 -DUSE_HOST_PTR=true -DHIGH_PASS=0.25f -DUSER_FUNC=my_blur",
        "-DNUM_PASSES=12 -DBYPASS=cache -DGHOST_CELLS=12 -DSECURITY=high -DTURING=75 -DSEED=0x9E3779B97F4A7C15UL",
        "-I/nix/store/0c7c96gikmzv87i7lv3vq5s1cmfjd6zf-a P=a.so:/nix/store/0c7c96gikmzv87i7lv3vq5s1cmfjd6zf-a",
        "systemctl --user restart a; unexpected token: '}'; key.cl:12:3: error; int key = keys[i];",
        "#define KEY_SIZE 32\nhf_transform_kernel https://example.org/a@b",
    ];
    cases.into_iter().for_each(check);
}
