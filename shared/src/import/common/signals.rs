//! What shells print when a signal ends a program: the C library's words for it, in the user's language.

pub struct Signal {
    pub name: &'static str,
    pub words: &'static [&'static str],
}

/// The translations are glibc's. Case does not matter, since zsh prints the English ones in lower case.
#[rustfmt::skip]
pub const SIGNALS: [Signal; 7] = [
    Signal { name: "SIGSEGV", words: &[
        "Segmentation fault", "Збой сэгмэнтацыі", "Нарушение на разделянето", "Violació de segment",
        "Neoprávněný přístup do paměti", "Segmentfejl", "Speicherzugriffsfehler", "Σφάλμα κατάτμησης",
        "Adres-eraro", "Violación de segmento", "Muistialueen ylitys", "Erreur de segmentation",
        "Fallo de segmento", "Segmentacijska greška", "Szegmentálási hiba", "Kerusakan segmentasi",
        "Errore di segmentazione", "세그멘테이션 오류", "Segmentavimo klaida", "Minnesegmentsfeil", "Segmentatiefout",
        "Naruszenie ochrony pamięci", "Falta de segmentação", "Falha de segmentação", "Ошибка сегментирования",
        "Chyba segmentácie", "Napaka segmentacije", "Неуспех сегментације", "Segmenteringsfel",
        "Parçalama arızası", "Помилка адресування", "Lỗi phân đoạn", "段错误", "程式記憶體區段錯誤",
    ] },
    Signal { name: "SIGABRT", words: &[
        "Aborted", "Abort trap", "abort", "IOT instruction", "Прекъснат", "Avortat", "Neúspěšně ukončen",
        "Afbrudt", "Abgebrochen", "Ακυρώθηκε", "Abortita", "Abortado", "Keskeytetty", "Abandon", "Prekid",
        "Félbeszakítva", "Dibatalkan", "Annullato", "中止", "중지됨", "Nutraukta", "Avbrutt", "Afgebroken",
        "Przerwane", "Аварийный останов", "Zrušené", "Prekinjen", "Прекинуто", "Avbruten", "İptal edildi",
        "Перервано", "Bị hủy bỏ", "已放弃",
    ] },
    Signal { name: "SIGBUS", words: &[
        "Bus error", "Chyba na sběrnici", "Bus-Zugriffsfehler", "Error del bus", "Erreur du bus",
        "Errore di bus", "バスエラー", "버스 오류", "Busfout", "Błąd szyny", "Erro de bus", "Erro no barramento",
        "Ошибка шины", "Bussfel", "Veri yolu hatası", "Помилка каналу обміну даними", "总线错误", "匯流排錯誤",
    ] },
    Signal { name: "SIGILL", words: &[
        "Illegal instruction", "illegal hardware instruction", "Nedovolená instrukce",
        "Ungültiger Maschinenbefehl", "Instrucción ilegal", "Instruction non permise",
        "Istruzione non consentita", "명령어가 잘못됨", "Ongeldige instructie", "Błędna instrukcja",
        "Instrução ilegal", "Недопустимая инструкция", "Otillåten instruktion", "Yönerge kuraldışı",
        "Помилкова інструкція", "非法指令", "無效指令",
    ] },
    Signal { name: "SIGFPE", words: &[
        "Floating point exception", "Výjimka v pohyblivé řádové čárce", "Gleitkomma-Ausnahme",
        "Excepción de coma flotante", "Exception en point flottant", "Eccezione in virgola mobile", "浮動小数点例外",
        "부동 소수점 예외", "Drijvendekomma-berekeningsfout", "Błąd w obliczeniach zmiennoprzecinkowych",
        "Excepção de vírgula flutuante", "Exceção de ponto flutuante",
        "Исключение в операции с плавающей точкой", "Flyttalsfel", "Gerçel sayı istisnası",
        "Помилка обчислень з рухомою комою", "浮点数例外", "浮點數例外",
    ] },
    Signal { name: "SIGTRAP", words: &["Trace/breakpoint trap", "Trace/BPT trap", "trace trap"] },
    Signal { name: "SIGKILL", words: &[
        "Killed", "Getötet", "Processus arrêté", "Ucciso", "強制終了", "죽었음", "Geëlimineerd", "Unicestwiony", "Morto",
        "Убито", "Dödad", "Süreç durduruldu", "Вбито", "已杀死", "強制結束",
    ] },
];
