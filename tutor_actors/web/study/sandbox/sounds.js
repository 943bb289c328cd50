// Plays a card's sounds, videos and speech, one after another.
const cardSounds = (() => {
  const ALL = "[data-sound], [data-speech]", audio = new Audio();
  const given = (player, name) => decodeURIComponent(player.dataset[name] ?? "");
  let turn = 0, playing, addressOf;

  function speak(player) {
    const speech = new SpeechSynthesisUtterance(given(player, "speech"));
    const wanted = given(player, "voices").split(",").map((name) => name.replace(/^[^_]*_/, "").replaceAll("_", " "));
    speech.lang = given(player, "lang").replace("_", "-");
    speech.rate = Math.min(4, Math.max(.25, Number(given(player, "speed")) || 1));
    speech.voice = speechSynthesis.getVoices().find((voice) => wanted.includes(voice.name)) ?? null;
    return new Promise((done) => {
      speech.onend = speech.onerror = done;
      speechSynthesis.speak(speech);
    });
  }

  function sound(player) {
    playing = player.matches("video") ? player : Object.assign(audio, { src: addressOf(given(player, "sound")) });
    playing.currentTime = 0;
    return new Promise((done) => {
      playing.onended = playing.onerror = done;
      playing.play().catch(done);
    });
  }

  async function play(players) {
    const mine = ++turn;
    playing?.pause();
    window.speechSynthesis?.cancel();
    for (const player of players) if (mine === turn) await ("speech" in player.dataset ? speak : sound)(player);
  }

  addEventListener("click", ({ target }) => {
    const button = target.closest?.(`a:is(${ALL})`);
    if (button) play([button]);
  });
  addEventListener("pagehide", () => play([]));

  return {
    prepare(root, address, label) {
      addressOf = address;
      for (const player of root.querySelectorAll(ALL)) {
        if (player.matches("video")) player.src = address(given(player, "sound"));
        else player.ariaLabel = label;
      }
    },
    // The back repeats the front's sounds only when it is asked to.
    begin: () => play([...document.querySelectorAll("[data-at-once]")]),
    again: () => play([...document.querySelectorAll(ALL)]),
  };
})();
