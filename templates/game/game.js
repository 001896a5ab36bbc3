// Starfall: gather fallen stars and lead them to the fire before the jellies bump them loose.
/* global Phaser */

const SECONDS = 60;
const MIDDLE = { x: 480, y: 338 };
const SHORE = 345; // pixels from the middle, sideways; the ground is half as deep as it is wide
const SPEED = { bunny: 250, jelly: 170 };
const INK = { fontFamily: "ui-rounded, 'Trebuchet MS', sans-serif", fontStyle: "bold", color: "#fff4d8" };

// Frame, x and y from the middle, and how near one can walk.
const SCENERY = [
  ["mill/0", -215, -112, 62],
  ["pine_tall", -318, -52, 24],
  ["pine_small", -340, 2, 20],
  ["toadstool_blue", -112, -146, 14],
  ["pine_tall", 200, -118, 24],
  ["pine_small", 150, -142, 20],
  ["pine_small", 292, -52, 20],
  ["toadstool_red", -6, -158, 20],
  ["toadstool_blue", 28, -150, 14],
  ["toadstool_red", 308, 62, 20],
  ["toadstool_blue", 280, 86, 14],
  ["toadstool_red", -262, 108, 20],
  ["toadstool_blue", -226, 126, 14],
  ["hearth", 0, 0, 52],
].map(([frame, x, y, radius]) => ({ frame, x: MIDDLE.x + x, y: MIDDLE.y + y, radius }));

const { Between, FloatBetween } = Phaser.Math;

/** The distance over the ground. */
const apart = (a, b) => Math.hypot(a.x - b.x, 2 * (a.y - b.y));

/** Moves `thing` so far over the ground towards `target`; a negative distance moves it away. */
function approach(thing, target, distance) {
  const share = Math.min(distance / (apart(thing, target) || 1), 1);
  thing.x += (target.x - thing.x) * share;
  thing.y += (target.y - thing.y) * share;
}

/** Whether a frame's lowest pixel is clear of the ground. Frames are trimmed. */
const airborne = (frame) => frame.y + frame.height < frame.realHeight - 4;

/** Keeps a walker on the island and out of the scenery. */
function confine(walker) {
  for (const prop of SCENERY) approach(walker, prop, Math.min(apart(walker, prop) - prop.radius, 0));
  approach(walker, MIDDLE, Math.max(apart(walker, MIDDLE) - SHORE, 0));
}

/** A free place, between these distances from the fire. */
function somewhere(near, far) {
  const angle = FloatBetween(0, 2 * Math.PI);
  const distance = Between(near, angle > Math.PI ? Math.max(near, 220) : far); // trees hide the far shore
  const place = { x: MIDDLE.x + distance * Math.cos(angle), y: MIDDLE.y + (distance * Math.sin(angle)) / 2 };
  confine(place);
  return place;
}

class Starfall extends Phaser.Scene {
  preload() {
    if (this.textures.exists("atlas")) return; // a second round
    this.load.setPath("assets/game");
    this.load.multiatlas("atlas", "atlas.phaser.json", "assets/game");
    this.load.animation("animations", "atlas.anims.json");
  }

  create() {
    if (!this.anims.exists("fire")) return this.scene.stop();
    document.getElementById("help").hidden = true;
    Object.assign(this, { state: "ready", score: 0, left: SECONDS, dizzy: 0, goal: null });
    Object.assign(this, { actors: new Set(), fallen: new Set(), train: [], jellies: [] });
    this.addSky();
    this.addIsland();
    this.bunny = this.addActor("bunny/idle", { x: MIDDLE.x - 110, y: MIDDLE.y + 50 });
    this.addJelly();
    for (let i = 0; i < 3; i++) this.dropStar();

    this.keys = this.input.keyboard.addKeys("W,A,S,D,UP,LEFT,DOWN,RIGHT");
    this.input.keyboard.on("keydown", () => this.begin());
    this.input.on("pointerdown", () => this.begin());
    this.time.addEvent({ delay: 1100, loop: true, callback: () => this.fallen.size < 7 && this.dropStar() });

    this.add.sprite(44, 42, "atlas").play("star/twinkle");
    this.scoreText = this.write(76, 42, "0", 30).setOrigin(0, 0.5);
    this.clockText = this.write(924, 42, "", 30).setOrigin(1, 0.5);
    this.title = this.write(480, 48, "Starfall", 46);
    this.hint = this.write(480, 96, "Lead the stars to the fire!", 20);
    this.prompt = this.write(
      480,
      616,
      "Arrows, WASD or the pointer. Longer trains score more, but mind the jellies.",
      18,
    );
  }

  write(x, y, text, fontSize) {
    const style = { ...INK, fontSize, stroke: "#2c2058", strokeThickness: fontSize / 5 };
    return this.add.text(x, y, text, style).setOrigin(0.5).setDepth(2000);
  }

  /** A note of the pentatonic scale, after so many seconds. */
  chime(step, delay) {
    const { context } = this.sound;
    const at = context.currentTime + delay;
    const frequency = 440 * 2 ** (Math.floor((Math.min(step, 12) * 12) / 5) / 12);
    const [tone, volume] = [new OscillatorNode(context, { type: "triangle", frequency }), new GainNode(context)];
    volume.gain.setValueAtTime(0.12, at).exponentialRampToValueAtTime(0.001, at + 0.5);
    tone.connect(volume).connect(context.destination);
    tone.start(at);
    tone.stop(at + 0.5);
  }

  addSky() {
    const put = (x, y, frame) => this.add.image(x, y, "atlas", frame).setDepth(-9);
    const sway = { yoyo: true, repeat: -1, ease: "Sine.inOut" };
    for (let i = 0; i < 50; i++) {
      const spark = put(Between(0, 960), Between(0, 400), "spark").setScale(FloatBetween(0.25, 0.7));
      this.tweens.add({ targets: spark, alpha: 0.2, duration: Between(700, 2200), ...sway });
    }
    put(835, 125, "moon");
    [95, 818, 190, 740].forEach((x, i) => {
      const cloud = put(x, 420 + 52 * i, "cloud");
      cloud.setScale(0.7 + 0.15 * i).setFlipX(i % 2);
      this.tweens.add({ targets: cloud, x: x + 30, duration: Between(5000, 9000), ...sway });
    });
  }

  // Frames carry their pivots, so each is simply put where it stands.
  addIsland() {
    this.add.image(MIDDLE.x, MIDDLE.y, "atlas", "island").setDepth(-8);
    for (const { frame, x, y } of SCENERY) {
      const prop = this.add.sprite(x, y, "atlas", frame).setDepth(y);
      const shadow = this.add.sprite(x, y, "atlas", `${frame}.shadow`).setDepth(-7);
      shadow.setBlendMode("MULTIPLY"); // so that it leaves the sky alone
      if (frame === "mill/0") {
        this.mill = prop.play("mill");
        shadow.play("mill.shadow");
      }
    }
    this.glow = this.add.image(MIDDLE.x, MIDDLE.y, "atlas", "glow").setDepth(-6).setBlendMode("SCREEN");
    this.fire = this.add
      .sprite(MIDDLE.x, MIDDLE.y + 4, "atlas")
      .play("fire")
      .setDepth(MIDDLE.y + 1);
    const burst = { speed: { min: 50, max: 190 }, scale: { start: 1, end: 0 }, lifespan: 650, gravityY: 160 };
    this.sparks = this.add.particles(0, 0, "atlas", { frame: "spark", emitting: false, ...burst }).setDepth(1000);
  }

  /** Something on the ground at x, y, whose sprite is `lift` pixels above its shadow. */
  addActor(animation, { x, y }, lift = 0) {
    const sprite = this.add.sprite(x, y, "atlas").play({ key: animation, randomFrame: true });
    const actor = { x, y, lift, sprite, shadow: this.add.image(x, y, "atlas", "blob").setDepth(-5) };
    this.actors.add(actor);
    return actor;
  }

  addJelly() {
    const jelly = this.addActor("jelly/hop", somewhere(220, 330), 500);
    jelly.goal = somewhere(100, 320);
    this.tweens.add({ targets: jelly, lift: 0, duration: 1100, ease: "Bounce.out" });
    this.jellies.push(jelly);
  }

  dropStar() {
    const star = this.addActor("star/twinkle", somewhere(130, 320), 560);
    star.shadow.setScale(0.55);
    this.tweens.add({ targets: star, lift: 20, duration: 1300, ease: "Bounce.out" });
    this.fallen.add(star);
  }

  begin() {
    if (this.state === "over") this.scene.restart();
    if (this.state !== "ready") return;
    this.state = "playing";
    this.tweens.add({ targets: [this.title, this.hint, this.prompt], alpha: 0, duration: 400 });
  }

  finish() {
    this.state = "cheering";
    this.bunny.sprite.play("bunny/wave").setAlpha(1);
    this.best = Math.max(this.best ?? 0, this.score);
    this.title.setText(`${this.score} wishes!`).setAlpha(1);
    this.hint.setText(this.score < this.best ? `Your best is ${this.best}` : "Your best night yet").setAlpha(1);
    this.time.delayedCall(1500, () => {
      this.state = "over";
      this.prompt.setText("Press a key for another night").setAlpha(1);
    });
  }

  steer(seconds) {
    const { bunny, keys } = this;
    const held = (a, b) => Number(keys[a].isDown || keys[b].isDown);
    const [x, y] = [held("RIGHT", "D") - held("LEFT", "A"), held("DOWN", "S") - held("UP", "W")];
    const pointer = this.input.activePointer;
    if (pointer.isDown) this.goal = { x: pointer.x, y: pointer.y };
    if (x || y || (this.goal && apart(bunny, this.goal) < 8)) this.goal = null;
    const goal = x || y ? { x: bunny.x + 99 * x, y: bunny.y + 70 * y } : this.goal;
    if (goal) {
      // A negative scale mirrors about the pivot; flipX would mirror about the frame's middle.
      if (goal.x !== bunny.x) bunny.sprite.scaleX = Math.sign(goal.x - bunny.x);
      approach(bunny, goal, SPEED.bunny * seconds);
      confine(bunny);
    }
    bunny.sprite.play(goal ? "bunny/run" : "bunny/idle", true);
    this.dizzy -= seconds;
    bunny.sprite.setAlpha(this.dizzy > 0 ? 0.55 : 1);
  }

  gather() {
    for (const star of this.fallen) {
      if (this.dizzy > 0.8 || star.lift > 60 || apart(star, this.bunny) > 44) continue;
      this.tweens.killTweensOf(star);
      this.fallen.delete(star);
      this.train.push(star);
      this.chime(this.train.length, 0);
      this.sparks.explode(6, star.x, star.y - star.lift);
    }
    if (apart(this.bunny, MIDDLE) < 90) this.train.splice(0).forEach((star, i) => this.deliver(star, i + 1));
  }

  /** The first star of a train is worth 1, the second 2, and so on. */
  deliver(star, worth) {
    const onComplete = () => {
      this.actors.delete(star);
      star.sprite.destroy();
      star.shadow.destroy();
      this.sparks.explode(12, MIDDLE.x, MIDDLE.y - 60);
      const label = this.write(MIDDLE.x + Between(-40, 40), MIDDLE.y - 100, `+${worth}`, 20 + 2 * worth);
      this.tweens.add({ targets: label, y: "-=60", alpha: 0, duration: 900, onComplete: () => label.destroy() });
    };
    this.score += worth;
    this.chime(worth + 2, 0.3 + 0.09 * worth);
    this.tweens.add({ targets: star, ...MIDDLE, lift: 60, delay: 90 * worth, duration: 320, onComplete });
  }

  /** Jellies wander until there are stars to steal, and if they hop, travel only while they are in the air. */
  hop(jelly, seconds) {
    if (apart(jelly, jelly.goal) < 60) jelly.goal = somewhere(100, 320);
    const hunting = this.state === "playing" && this.train.length > 0;
    const goal = hunting ? this.bunny : jelly.goal;
    const { sprite } = jelly;
    sprite.scaleX = goal.x < jelly.x ? -1 : 1;
    const hops = sprite.anims.currentAnim.frames.some(({ frame }) => airborne(frame));
    const pace = !hops ? 0.5 : airborne(sprite.frame) ? 1 : 0;
    approach(jelly, goal, pace * SPEED.jelly * seconds);
    for (const other of this.jellies) approach(jelly, other, Math.min(apart(jelly, other) - 50, 0));
    confine(jelly);
    if (!hunting || this.dizzy > 0 || jelly.lift > 10 || apart(jelly, this.bunny) > 36) return;
    this.dizzy = 1.5;
    this.chime(-7, 0);
    this.cameras.main.shake(160, 0.006);
    for (const star of this.train.splice(0)) {
      this.tweens.add({ targets: star, ...somewhere(150, 330), duration: 600, ease: "Cubic.out" });
      this.fallen.add(star);
    }
  }

  update(now, milliseconds) {
    const seconds = Math.min(milliseconds / 1000, 0.1);
    if (this.state === "playing") {
      this.steer(seconds);
      this.gather();
      this.left -= seconds;
      if (this.left <= 0) this.finish();
      else if (this.jellies.length < (SECONDS - this.left) / 20) this.addJelly();
    }
    for (const jelly of this.jellies) this.hop(jelly, seconds);
    this.train.forEach((star, i) => {
      const leader = this.train[i - 1] ?? this.bunny;
      approach(star, leader, Math.max(apart(star, leader) - 42, 0) * 12 * seconds);
      star.lift = 28 + 6 * Math.sin(now / 160 - i);
    });
    for (const { x, y, lift, sprite, shadow } of this.actors) {
      sprite.setPosition(x, y - lift).setDepth(y);
      shadow.setPosition(x, y).setAlpha(1 - lift / 600);
    }
    const blaze = 0.7 + Math.min(this.score / 250, 0.45);
    this.fire.setScale(blaze);
    this.glow.setScale(6 * blaze, 3 * blaze).setAlpha(0.85 + 0.06 * Math.sin(now / 90));
    this.scoreText.setText(this.score);
    this.clockText.setText(Math.max(Math.ceil(this.left), 0));
  }
}

export const game = new Phaser.Game({
  width: 960,
  height: 640,
  transparent: true,
  scale: { mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH },
  scene: Starfall,
});
